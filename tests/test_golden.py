"""The C of four stored models, so that any change to the output shows in review.

The files that are copied from templates/runtime are left out.

To accept a change: FUZZYNOSE_UPDATE_GOLDEN=1 scripts/test tests/test_golden.py
"""

import os
import shutil
from pathlib import Path

import pytest

from fuzzynose import Model, __version__
from fuzzynose.codegen.c.library import render_library

TESTS = Path(__file__).parent
RUNTIME = TESTS.parent / "templates" / "runtime"
STORED = {
    "tree": "model-1-every-signal",
    "forest": "model-1-forest",
    "lamda": "model-2-lamda",
    "mixed": "model-1-lamda",
}


def rendered(name):
    """The speed layout, and the files that differ for size, where `mixed` also has room for lessons."""
    program = Model.load(TESTS / "formats" / f"{STORED[name]}.json").program
    speed = render_library(program, name, "speed")
    if name == "mixed":
        classifier = program.classifier.model_copy(update={"lesson_slots": 2})
        program = program.model_copy(update={"classifier": classifier})
    size = {
        path: text for path, text in render_library(program, name, "size").items() if text != speed.get(path)
    }
    return {
        f"{layout}/{Path(path).name}": text.replace(f"fuzzynose {__version__}", "fuzzynose VERSION")
        for layout, files in (("speed", speed), ("size", size))
        for path, text in files.items()
        if path.startswith("src/") and not (RUNTIME / Path(path).name.replace(name, "model", 1)).exists()
    }


@pytest.mark.parametrize("name", STORED)
def test_the_generated_c_is_as_reviewed(name):
    folder, files = TESTS / "golden" / name, rendered(name)
    if os.environ.get("FUZZYNOSE_UPDATE_GOLDEN"):
        shutil.rmtree(folder, ignore_errors=True)
        for path, text in files.items():
            (folder / path).parent.mkdir(parents=True, exist_ok=True)
            (folder / path).write_text(text)
    assert {path.relative_to(folder).as_posix(): path.read_text() for path in folder.glob("*/*")} == files
