"""However a table was saved, it reads as the clean one does."""

import numpy as np
import openpyxl
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from numpy.testing import assert_array_equal

from fuzzynose.data import table
from fuzzynose.data.importers import open_sheets
from fuzzynose.data.summary import summarize
from fuzzynose.errors import InputError

HEADER = ["mq3", "mq135", "label"]
ROWS = [[100 + row * row % 17 + 0.25, 900 + row * 37 % 300, ("air", "café")[row // 6]] for row in range(12)]


def text(delimiter=",", rows=(HEADER, *ROWS), cell=str):
    return "".join(delimiter.join(map(cell, row)) + "\n" for row in rows)


def german(value):
    return value if isinstance(value, str) else f"{value:_}".replace(".", ",").replace("_", ".")


CLEAN = text()
TOP, BODY = text(rows=[HEADER]), text(rows=ROWS)
FORMS = {
    "clean": CLEAN,
    "semicolons": text(";"),
    "tabs": text("\t"),
    "bars": text("|"),
    "aligned": text(" ", cell=lambda value: f"{value:>9}"),
    "spaces after commas": text(", "),
    "decimal commas": text(";", cell=german),
    "decimal commas and tabs": text("\t", cell=german),
    "quoted": text(cell=lambda value: f'"{value}"'),
    "quoted thousands": text(cell=lambda v: v if isinstance(v, str) else f'"{v:,}"'),
    "spaced thousands": text(";", cell=lambda v: german(v).replace(".", "\N{NARROW NO-BREAK SPACE}")),
    "title rows": "Nose export\nPoints,12\nMode,auto\n\n" + CLEAN,
    "padded titles": "Nose export,,\nPoints,12,\n,,\n" + CLEAN,
    "comments": "# exported: 2024\n# by: rig 2\n" + CLEAN + "# end, 12 rows\n",
    "commented header": "# " + CLEAN,
    "commented header and spaces": "# " + text(" "),
    "commented header and closed rows": "; mq3, mq135, label\n" + BODY.replace("\n", ",;\n"),
    "closed rows": CLEAN.replace("\n", ";\n"),
    "stray commas": text(";").replace("\n", ";;,,\n").replace("air;;,,", "air;;,"),
    "separator hint": "sep=;\n" + text(";"),
    "units row": TOP + "(mV),(mV),\n" + BODY,
    "total row": CLEAN + "Total,12345,\n",
    "repeated header": TOP + text(rows=ROWS[:5]) + TOP + text(rows=ROWS[5:]),
    "messages": TOP + text(rows=ROWS[:5]) + "Heater on for 60 s\n" + text(rows=ROWS[5:]),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "empty columns": CLEAN.replace("\n", ",,\n"),
    "row names": TOP + text(rows=[[number, *row] for number, row in enumerate(ROWS)]),
    "crlf": CLEAN.replace("\n", "\r\n"),
    "cr": CLEAN.replace("\n", "\r"),
    "no last newline": CLEAN.strip(),
    "colours": CLEAN.replace("air", "\x1b[32mair\x1b[0m"),
    "padded with zeros": CLEAN + "\0" * 300,
    "decomposed accents": CLEAN.replace("é", "e\N{COMBINING ACUTE ACCENT}"),
    "monitor stamps": "".join(f"12:00:{s:02}.100 -> {line}\n" for s, line in enumerate(CLEAN.splitlines())),
    "pairs": "".join(f"mq3: {a}, mq135: {b}, label: {c}\n" for a, b, c in ROWS),
    "a pair a line": "Ready\n"
    + "".join(f"mq3 = {a} mV\nmq135 = {b}\nlabel = {c}\n---\n" for a, b, c in ROWS),
    "pairs with decimal commas": "".join(f"mq3: {german(a)}; mq135: {b}; label: {c}\n" for a, b, c in ROWS),
    "a row for each sensor": "sensor,value,label\n"
    + "".join(f"mq3,{a},{c}\nmq135,{b},{c}\n" for a, b, c in ROWS),
    "python dicts": "".join(f"{dict(zip(HEADER, row, strict=True))}\n" for row in ROWS),
    "printed bytes": "".join(f"b'{line}\\r\\n'\n" for line in CLEAN.splitlines()),
    "units in cells": TOP + "".join(f"{a} ppm,{b}mV,{c}\n" for a, b, c in ROWS),
    "units and decimal commas": text(";", [HEADER, *([f"{german(a)} kΩ", b, c] for a, b, c in ROWS)]),
    "json lines": "".join(f'{{"mq3": {a}, "mq135": {b}, "label": "{c}"}}\n' for a, b, c in ROWS),
    **{name: CLEAN.encode(name) for name in ("utf-8-sig", "utf-16", "utf-16-le", "cp1252")},
}


def assert_clean(dataset):
    assert_array_equal(dataset.values, [row[:2] for row in ROWS])
    assert [dataset.classes[label] for label in dataset.labels] == [row[2] for row in ROWS]


@pytest.mark.parametrize("form", FORMS)
def test_form_reads_as_the_clean_file(read, form):
    dataset = read(FORMS[form])
    assert [column.name for column in dataset.columns] == HEADER[:2]
    assert_clean(dataset)


@pytest.mark.parametrize(
    "content", [BODY, text(";", ROWS, german), "Run 1\n" + BODY, "load:0x3f,len:84\n" + BODY]
)
def test_no_header(read, content):
    assert_clean(read(content))


@pytest.mark.parametrize("name", ["maçã", "kΩ", "咖啡", "\N{HOT BEVERAGE}", "\N{MINUS SIGN}5"])
@pytest.mark.parametrize("rows", [1, 40])
def test_utf8_is_never_taken_for_a_windows_encoding(read, name, rows):
    assert set(read(TOP + "1.5,2,air\n" * rows + f"2.5,3,{name}\n").classes) == {"air", name}


def test_accent_far_down_a_windows_file(read):
    content = TOP + "1.5,2,air\n" * 40_000 + "2.5,3,café\n"
    assert read(content.encode("cp1252")).classes == ("air", "café")


def test_workbook_has_a_recording_a_sheet(read, tmp_path):
    workbook = openpyxl.Workbook()
    workbook.active.append(["Notes on this experiment"])
    for title, rows in {"air 1": ROWS[:3], "air 2": ROWS[3:6], "café 1": ROWS[6:]}.items():
        sheet = workbook.create_sheet(title)
        for row in (["Nose export"], [], HEADER[:2], *rows):
            sheet.append(row[:2])
    workbook.save(tmp_path / "nose.xlsx")
    dataset = read(tmp_path / "nose.xlsx")
    assert_clean(dataset)
    assert len(dataset.recording_names) == 3


def test_a_point_among_decimal_commas_is_not_a_thousands_mark(read):
    assert read("a;b\n0,9;1\n1.021;2\n1,1;1\n0,8;2\n").values[:, 0].tolist() == [0.9, 1.021, 1.1, 0.8]


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (CLEAN.replace("937", "oops"), 'line 3, column "mq135": "oops" is not a number'),
        (CLEAN.replace("100.25,900", "ERR,ERR"), 'line 2, column "mq3": "ERR"'),
        (CLEAN.replace("937", "9_37"), '"9_37" is not a number'),
        (CLEAN.replace("937", "9.3.7"), '"9.3.7" is not a number'),
        (CLEAN.replace("937", '"937'), "line 3: a quotation mark is not closed"),
        ('a,b\n"1,234",1\n"2,345",2\n', "decimal comma or a thousands mark"),
        ("a,b\n1,5,2,5\n3,5,4,5\n", "the header has 2 names, but the rows have 4"),
        ("a;b;c\n2,5;980;1,360\n3,5;1,200;1,292\n", "decimal comma or a thousands mark"),
        ("", "holds no rows"),
        (TOP, "holds no rows"),
        (bytes(range(256)) * 20, "is not text"),
    ],
)
def test_refusal_names_file_and_cause(read, content, message):
    with pytest.raises(InputError, match=r"readings\.csv") as refusal:
        read(content)
    assert message in str(refusal.value)


def test_missing_file_and_damaged_workbook(read, write, tmp_path):
    with pytest.raises(InputError, match=r"absent\.csv: no such file"):
        read(tmp_path / "absent.csv")
    with pytest.raises(InputError, match="not a workbook"):
        read(write("text", "nose.xlsx"))


def test_text_in_a_column_that_is_not_used_does_no_harm(read):
    assert read(CLEAN.replace("937", "oops"), columns=["mq3"]).values.shape == (12, 1)


@pytest.mark.parametrize("gap", ["", "?", "nan", "inf", "-inf", "NA", "ovf", "1e999"])
def test_missing_value_is_counted_and_named(read, gap):
    dataset = read(CLEAN.replace("937", gap))
    assert np.argwhere(np.isnan(dataset.values)).tolist() == [[1, 1]]
    assert any("1 missing value in mq135" in note and "line 3" in note for note in dataset.notes)


def test_rare_garbled_number_is_missing(read):
    dataset = read(CLEAN.replace("937", "9.3.7") + BODY * 10)
    assert np.isnan(dataset.values).sum() == 1
    assert any("1 garbled number" in note for note in dataset.notes)


@pytest.mark.parametrize("row", ["20.5,3", "20.5,3,", "500,20.5,3,7"])
def test_short_shifted_or_long_row_is_never_data(read, row):
    good = "".join(f"{500 + n},{20 + n / 10},{n % 4}\n" for n in range(8))
    dataset = read(f"a,b,c\n{good}{row}\n{good}")
    assert len(dataset.values) == 17
    assert np.isnan(dataset.values[8]).all()
    assert any("shifted" in note and "line 10" in note for note in dataset.notes)


def test_row_that_only_lacks_its_last_value_is_kept(read):
    good = "".join(f"{500 + n},{20 + n / 10},{n % 4}\n" for n in range(8))
    assert_array_equal(read(f"a,b,c\n{good}503,20.2,\n{good}").values[8], [503, 20.2, np.nan])


def test_empty_rows_are_counted(read):
    dataset = read(TOP + ",,air\n\n" + BODY)
    assert np.isnan(dataset.values[0]).all()
    assert sum("Skipped 1 empty row" in note for note in dataset.notes) == 2


def outcome(read, content):
    try:
        dataset = read(content)
    except InputError as error:
        return str(error)
    return dataset.values.tobytes(), dataset.labels.tolist(), summarize(dataset)


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([form for form in FORMS.values() if isinstance(form, str)]),
    st.lists(st.tuples(st.floats(0, 1), st.integers(0, 60), st.text(',;\t \n"#.:-0e5\0x', max_size=4))),
)
def test_damaged_file_is_read_or_refused_alike_by_both_parsers(read, monkeypatch, content, edits):
    for where, cut, inserted in edits:
        at = int(where * len(content))
        content = content[:at] + inserted + content[at + cut :]
    fast = outcome(read, content)
    with monkeypatch.context() as patch:
        patch.setattr(table, "_read_clean", lambda *_: None)
        assert outcome(read, content) == fast


@pytest.mark.parametrize("label", ["wine, red; open", "a|b", 'the ""big"" one; shut'])
def test_a_separator_within_quotes_is_none(read, label):
    dataset = read(TOP + "".join(f'{a},{b},"{label}"\n' for a, b, _ in ROWS))
    assert dataset.classes == (label.replace('""', '"'),)
    assert_array_equal(dataset.values, [row[:2] for row in ROWS])


@pytest.mark.parametrize(
    ("line", "label", "period_s"),
    [
        ("a: {0}, label: red wine", "red wine", None),
        ('{{"at": "2031-03-04T09:00:0{0}", "a": {0}, "label": "caf\\u00e9, 2 cups"}}', "café, 2 cups", 1),
    ],
)
def test_a_value_among_pairs_is_read_whole(read, line, label, period_s):
    dataset = read("".join(line.format(n) + "\n" for n in range(6)), columns=["a"])
    assert (dataset.classes, dataset.period_s) == ((label,), period_s)


def test_one_column_of_decimal_commas_before_a_semicolon(read):
    assert read("gas;\n1,5;\n2,25;\n1,75;\n").values.tolist() == [[1.5], [2.25], [1.75]]


NAMES = {"cp1251": "кофе", "gbk": "咖啡", "shift_jis": "ほうじ茶", "cp1252": "café"}


@pytest.mark.parametrize("encoding", NAMES)
@pytest.mark.parametrize("title", ["", '<?xml version="1.0" encoding="koi8-r"?><meta charset="big5">\n'])
def test_a_named_encoding_is_used_for_files_that_are_not_unicode(read, write, encoding, title):
    content = title + CLEAN.replace("café", NAMES[encoding])
    files = [write(content.encode(name), f"{name}.csv") for name in (encoding, "utf-8", "utf-16")]
    assert set(read(files, encoding=encoding).classes) == {"air", NAMES[encoding]}
    assert [open_sheets(file)[0].is_encoding_guessed for file in files] == [True, False, False]
    assert not any(open_sheets(file, encoding)[0].is_encoding_guessed for file in files)


def test_a_named_encoding_that_does_not_fit_counts_as_none(write):
    assert open_sheets(write(CLEAN.encode("cp1252")), "gbk")[0].is_encoding_guessed


@pytest.mark.parametrize("content", [b"", b"\xef\xbb\xbf", b"\xff\xfe"])
def test_an_empty_file_is_passed_over_quietly(write, caplog, content):
    assert open_sheets(write(content)) == []
    assert not caplog.records


@pytest.mark.parametrize("line", ["[{}, {}]", "({}, {})", "<{},{}>", "{} ppm, {} ppm"])
def test_wrapped_numbers_without_a_header(read, line):
    dataset = read("".join(line.format(a, b) + "\n" for a, b, _ in ROWS))
    assert_array_equal(dataset.values, [row[:2] for row in ROWS])


def test_a_unit_in_the_cells_is_the_columns_and_may_not_change(read):
    content = "co,label\n23 ppm,100ppm\nnan ppm,100ppm\n25 ppm,200ppm\n"
    dataset = read(content)
    assert (dataset.columns[0].unit, dataset.classes) == ("ppm", ("100ppm", "200ppm"))
    assert_array_equal(dataset.values[:, 0], [23, np.nan, 25])
    with pytest.raises(InputError, match=r'line 5, column "co": "900 ppb" is not a number'):
        read(content + "900 ppb,200ppm\n")


@pytest.mark.parametrize(("last", "is_in_doubt"), [("9.120", True), ("9.12", False)])
def test_a_point_that_may_mark_thousands_is_pointed_out(read, last, is_in_doubt):
    plain = f"a;b\n9.003;1\n9.047;5\n{last};2\n"
    history = "".join(
        f"s.gas;{value};2031-03-04T09:0{n}:00Z\n" for n, value in enumerate(["9.003", "9.047", last])
    )
    for notes in (read(plain).notes, read(f"entity_id;state;last_changed\n{history}").notes):
        assert any("such as 9.003 was read as a decimal point" in note for note in notes) == is_in_doubt


@pytest.mark.parametrize(
    "row",
    ["{0},5;\t{0}7;\tair", "{0},5\t|\t{0}7\t|\tair", "{0},5 {0}7 air", "{0},5\t{0}7\tair;dry"],
)
def test_the_delimiter_is_the_mark_that_leaves_numbers(read, row):
    dataset = read("".join(f"{row.format(n)}\n" for n in (3, 9, 4, 8)), labelled=False)
    assert dataset.values[:, :2].tolist() == [[3.5, 37], [9.5, 97], [4.5, 47], [8.5, 87]]
