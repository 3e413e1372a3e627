"""Feeds one importer damaged files, guided by coverage. Anything but a dataset or an InputError is a fault.

    pip install atheris
    python -m tests.fuzz_importers libsvm -max_total_time=60

Further arguments are libFuzzer's. A failing input is saved in the current folder; name it to run it again.
"""

import io
import sys
import tempfile
import warnings
from contextlib import suppress
from pathlib import Path
from unittest.mock import patch
from zipfile import ZipFile

import atheris
import openpyxl

with atheris.instrument_imports(include=["fuzzynose"], enable_loader_override=False):
    from fuzzynose.data.importers.huerta import METADATA
    from fuzzynose.data.reading import read_dataset
    from fuzzynose.errors import DeviceError, InputError
    from fuzzynose.live.sketch import sketch_sampler

from tests.data import test_forms as forms
from tests.data import test_importers as samples
from tests.live.test_sketch import Port

LIMITS = ["-rss_limit_mb=1500", "-timeout=10", "-max_len=4096", "-len_control=0", "-max_total_time=45"]


def folder(name):
    return [path.read_bytes() for path in sorted((samples.INPUTS / name).iterdir())]


def workbook_parts():
    book, saved = openpyxl.Workbook(), io.BytesIO()
    for row in (forms.HEADER, *forms.ROWS[4:8]):
        book.active.append(row)
    book.save(saved)
    with ZipFile(saved) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def in_workbook(sheet):
    """Damage to the archive itself would get no further than its checksums."""
    saved = io.BytesIO()
    with ZipFile(saved, "w") as archive:
        for name, part in (PARTS | {SHEET: sheet}).items():
            archive.writestr(name, part)
    return saved.getvalue()


PARTS, SHEET = workbook_parts(), "xl/worksheets/sheet1.xml"
LONG_HEADERS = ("sensor,value,label", "id,timestamp,name,value,unit", "sample,elapsed [s],channel,value")
STATES = "".join(
    f"[09:00:0{n}]{form.format('CO2', n, 'ppm')}\n" for form in samples.STATES.values() for n in range(4)
)
HUERTA_READINGS = "id time R1 R2 R3 R4 R5 R6 R7 R8 Temp. Humidity\n" + "".join(
    f"{row // 3} {row % 3 / 100} 1 2 3 4 5 6 7 {row} 20 50\n" for row in range(6)
)
HUERTA_METADATA = "id date class t0 dt\n0 07-04-15 wine 13.4 0.01\n1 07-05-15 banana 9.1 0.02\n"
# The suffix of an importer's files, and those to start from.
IMPORTERS = {
    "delimited": (".csv", [*forms.FORMS.values(), "# started,2027-01-04T13:49:02+01:00\n" + forms.CLEAN]),
    "pairs": (".txt", [text for name, text in forms.FORMS.items() if "pair" in name or "json" in name]),
    "prose": (".txt", folder("readme-in-folder")),
    "libsvm": (".svm", [*folder("libsvm"), "# a\n+1 qid:1 1:1 3:2 # b\n-1;5 2:1\n"]),
    "edge_impulse": (".json", [*folder("edge-impulse-json"), samples.acquisition(1.8e9, indent=1)]),
    "esphome": (".log", [*folder("esphome-log"), STATES + "\n".join(samples.CHATTER)]),
    "home_assistant": (".csv", [*folder("home-assistant"), samples.history(a={0: 1, 9: 2}, b={5: "on"})]),
    "by_sensor": (".csv", [samples.long_table(header, samples.LONG[:12]) for header in LONG_HEADERS]),
    "one_hot": (".csv", [*folder("leak-one-hot"), "s1,is_a,is_b\n" + "1,True,False\n2,False,True\n" * 4]),
    "huerta": (".dat", [HUERTA_READINGS + "\f" + HUERTA_METADATA]),
    "recorded": (
        ".csv",
        [path.read_bytes() for path in (samples.INPUTS.parents[1] / "formats").glob("*.csv")],
    ),
    "workbook": (".xlsx", [PARTS[SHEET]]),
    "sketch": ("", [*forms.FORMS.values(), *folder("sketch-lines"), STATES]),
}


def listen(data):
    def pieces():
        yield from data.splitlines(keepends=True)[:40]
        raise OSError("unplugged")

    with patch("time.sleep"):  # before the port would be opened again
        list(sketch_sampler(Port(pieces()).connection, [], lambda _: None).rows)


def main():
    if len(sys.argv) < 2 or sys.argv[1] not in IMPORTERS:
        sys.exit(f"Name an importer: {', '.join(IMPORTERS)}.")
    (suffix, seeds), options = IMPORTERS[sys.argv[1]], sys.argv[2:]
    scratch = Path(tempfile.mkdtemp(prefix="fuzz-importers-"))  # libFuzzer exits without cleaning up
    corpus, file = scratch / "corpus", scratch / f"readings{suffix}"
    corpus.mkdir()
    for number, seed in enumerate(seeds):
        (corpus / str(number)).write_bytes(seed if isinstance(seed, bytes) else seed.encode())

    def try_one(data):
        with suppress(InputError, DeviceError):
            if suffix == ".dat":  # a pair of files, with a form feed between them
                data, _, metadata = data.partition(b"\f")
                (scratch / METADATA).write_bytes(metadata)
            if suffix:
                file.write_bytes(in_workbook(data) if suffix == ".xlsx" else data)
                read_dataset([file], labelled=len(data) % 2 == 0)
            else:
                listen(data)

    warnings.simplefilter("error")
    is_replay = any(not option.startswith("-") for option in options)
    atheris.Setup([sys.argv[0], *LIMITS, *options, *([] if is_replay else [str(corpus)])], try_one)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
