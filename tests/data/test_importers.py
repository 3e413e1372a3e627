"""Other programs' files are read as those programs meant them."""

import gzip
import json
import random
import tarfile
from datetime import UTC, datetime, timedelta
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from numpy.testing import assert_array_equal

from fuzzynose.data.importers import home_assistant, open_sheets
from fuzzynose.errors import InputError

INPUTS = Path(__file__).parent / "inputs"
NAN = np.nan


def headings(dataset):
    return [f"{c.name} [{c.unit}]" if c.unit else c.name for c in dataset.columns]


def labels(dataset):
    return [dataset.classes[label] for label in dataset.labels]


@pytest.mark.parametrize(
    ("folder", "columns", "rows", "classes", "first", "period_s"),
    [
        ("libsvm", ["feature1", "feature2", "feature3"], 36, ("1", "2", "3"), 10.3873, None),
        ("edge-impulse-json", ["s1", "s2"], 24, ("lime", "sage"), 328, 1),
        ("home-assistant", ["sensor.shed_voc", "sensor.shed_gas"], 15, None, 101, 60),
        ("esphome-log", ["co2 [ppm]", "voc [ppb]"], 15, None, 400, 1),
        ("readme-in-folder", ["s1", "s2"], 24, ("lime", "sage"), 334, None),
    ],
)
def test_sample_folder(read, folder, columns, rows, classes, first, period_s):
    dataset = read(INPUTS / folder, labelled=bool(classes))
    assert (headings(dataset), len(dataset.values), dataset.period_s) == (columns, rows, period_s)
    assert dataset.values[0, 0] == first and not np.isnan(dataset.values).any()
    assert classes in (None, dataset.classes)


def test_a_commented_header_names_the_columns(read):
    (sheet,) = open_sheets(INPUTS / "semicolon-comment-header" / "log.csv")
    assert [field.name for field in sheet.structure.fields] == ["unit", "category", "step", "gas"]
    dataset = read(sheet.path, columns=["gas"])
    assert (dataset.classes, dataset.values[0, 0]) == (("oolong", "rooibos"), 9781.89)


def test_a_column_of_stray_commas_is_no_column(write):
    rows = "".join(f"04/03/2031;0{hour}.00.00;1,{hour};93{hour};;{',' * (hour % 3)}\n" for hour in range(9))
    (sheet,) = open_sheets(write("Date;Time;s1;s2;;,,,\n" + rows))
    assert [field.name for field in sheet.structure.fields] == ["Date", "Time", "s1", "s2"]


def test_public_files(read, data):
    drift = read(data / "vergara")
    assert (drift.values.shape, drift.classes) == ((5453, 128), tuple("123456"))
    assert read(data / "bme688" / "Cola.csv").classes == ("Coca-Cola", "Pepsi-Cola", "Water")


# Files that are not read


def test_an_archive_is_to_be_unzipped(read, write, tmp_path):
    table = write("a,b\n1,2\n")
    with tarfile.open(tmp_path / "bundle", "w") as archive:
        archive.add(table)
    packed = write(gzip.compress(table.read_bytes()), "only/air.csv.gz")
    renamed = write((INPUTS / "zip" / "data.zip").read_bytes(), "zipped.csv")
    for path in (
        INPUTS / "zip",
        INPUTS / "zip" / "data.zip",
        packed,
        packed.parent,
        renamed,
        tmp_path / "bundle",
    ):
        with pytest.raises(InputError, match=r"is an archive.*unzip it"):
            read(path)


def test_bosch_files_are_named_as_such(read, write):
    file = write('{"configHeader": {}}', "kit/a.bmerawdata")
    for path in (file, file.parent):
        with pytest.raises(InputError, match="not read yet"):
            read(path)


@pytest.mark.parametrize(
    "content",
    [
        (INPUTS / "readme-in-folder" / "READ ME.txt").read_text(),
        "Recorded in the shed, by Anna.\n",
        "We used 2 sensors at 5 V, for 10 minutes.\nThe jar holds 250 ml.\n\nSensors: 2\nRate: 1 Hz\n",
        "How to do it\n1. Open the jar\n2. Wait for 60 s\n3. Shut the lid\n",
        "The columns are these, in order.\ns1,s2\n334,504\nEach file is one herb.\nAsk Anna for more.\n",
        "每个文件对应一种香草。\n采样时间为 10 分钟。\n",
        '{"format": 3, "columns": [{"name": "s1"}, {"name": "s2"}], "program": {"scale": 4}}',
    ],
)
def test_what_is_no_table_is_passed_over_and_counted(read, write, content):
    write("s1,s2\n1,2\n3,5\n2,1\n", "herbs/lime.csv")
    write("s1,s2\n7,2\n3,9\n8,1\n", "herbs/sage.csv")
    other = write(content, "herbs/about.json" if content[0] == "{" else "herbs/about.txt")
    for paths in (other.parent, sorted(other.parent.iterdir())):
        dataset = read(paths)
        assert dataset.classes == ("lime", "sage")
        assert any("Passed over 1 file" in note and other.name in note for note in dataset.notes)


@pytest.mark.parametrize(
    ("content", "rows"),
    [
        ("".join(f"The gas level is {300 + n * n % 7} now\n" for n in range(5)), 5),
        ("Made in the shed\nwith two old sensors\non a wet day\na;b\n1,5;2\n", 1),
        ('Ro = 9.8 kohm\n"a","b"\n"1","2"\n"3","1"\n', 2),
        ("Made in the shed\nwith two old sensors\na,b\n1,2\n3,1\n", 2),
        ("colour,label\ndark red wine,old\nvery pale ale,new\ndark red wine,old\nvery pale ale,new\n", 4),
        ("hue shape size label\nred round big apple\nred long big pepper\nred round wee apple\n", 3),
    ],
)
def test_a_table_with_many_words_is_no_prose(read, content, rows):
    assert len(read(content, labelled=False).values) == rows


# LIBSVM


def test_libsvm_in_all_its_spellings(read, write):
    content = "# by hand\n+1 qid:4 1:0.5 3:-2e1 # first\n\n-1\t2:7\n1.0;25.5 1:1 2:2 3:3 \n-1\n"
    file = write(content, "set/a.svm")
    dataset = read(file.parent)
    assert_array_equal(dataset.values, [[0.5, 0, -20], [0, 7, 0], [1, 2, 3], [0, 0, 0]])
    assert labels(dataset) == ["1", "-1", "1", "-1"] and open_sheets(file)[0].is_table


def test_an_input_that_a_libsvm_file_never_mentions_is_0(read, write):
    wide, narrow = write("1 1:1 3:5\n2 2:2\n", "a.svm"), write("# few\n1 1:4\n2 2:3\n", "b.svm")
    assert read([wide, narrow]).values.tolist() == [[1, 0, 5], [0, 2, 0], [4, 0, 0], [0, 3, 0]]
    assert read(narrow, read(wide).recipe).values.tolist() == [[4, 0, 0], [0, 3, 0]]


def test_libsvm_may_count_from_0(read):
    assert headings(read("a 0:1 1:5\nb 1:2\n")) == ["feature0", "feature1"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("2 1:1 99999999999999999999:1", "line 3: has an index above"),
        ("2 1:1 2", "line 3: .* is not in the LIBSVM form"),
        ("2 1:1 1:2", "line 3: gives an index twice"),
        ("1,2 1:1 2:2", "line 3: .* is not one class"),
        ("2 1:1 2:x", 'line 3, column "feature2": "x" is not a number'),
    ],
)
def test_libsvm_refusal(read, line, message):
    with pytest.raises(InputError, match=message):
        read(f"1 1:1 2:2\n2 1:3 2:1\n{line}\n")


# Edge Impulse


def acquisition(iat=0, indent=None, **changes):
    sensors = [{"name": "co", "units": "ppm"}, {"name": "voc", "units": "N/A"}]
    payload = {"interval_ms": 62.5, "sensors": sensors, "values": [[1, 2.5], [3, None], [2, 4]]} | changes
    return json.dumps({"protected": {"ver": "v1", "iat": iat}, "payload": payload}, indent=indent)


@pytest.mark.parametrize("indent", [None, 2])
def test_edge_impulse(read, write, indent):
    write('{"version": 1, "files": []}', "set/info.labels")
    write('{"name": "x", "version": 1}', "set/package.json")
    write("{ cut", "set/model.json")
    dataset = read(write(acquisition(indent=indent), "set/tea.json").parent)
    assert (headings(dataset), dataset.period_s) == (["co [ppm]", "voc"], 0.0625)
    assert_array_equal(dataset.values, [[1, 2.5], [3, NAN], [2, 4]])
    assert any("Passed over 3 files" in note for note in dataset.notes)


def test_edge_impulse_with_one_sensor_on_one_long_line(read, write):
    values = [n * n % 1009 for n in range(80_000)]
    dataset = read(write(acquisition(sensors=[{"name": "co"}], values=values), "tea.json"))
    assert dataset.values[:, 0].tolist() == values


@pytest.mark.parametrize(
    ("iat", "started_s"), [(0, None), (1564128599, None), (1.8e9, 1.8e9), (1.8e12, 1.8e9), ("soon", None)]
)
def test_edge_impulse_time_of_issue(write, iat, started_s):
    assert open_sheets(write(acquisition(iat), "tea.json"))[0].started_s == started_s


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (acquisition()[:-20], "damaged or cut off"),
        ("// tea\n" + acquisition(), "damaged or cut off"),
        (acquisition()[:20], "damaged or cut off"),
        (acquisition(values=[[1, 2], [3]]), "entry 2 of"),
        (acquisition(values=[[1, [2]]]), "entry 1 of"),
        (acquisition(values=3), '"values"'),
        (acquisition(interval_ms=0), '"interval_ms"'),
        (acquisition(sensors=["co"]), '"sensors"'),
    ],
)
def test_a_broken_edge_impulse_file_is_named(read, write, content, message):
    with pytest.raises(InputError, match=rf"tea\.json: looks like an Edge Impulse file.*{message}"):
        read(write(content, "set/tea.json").parent)


def test_a_json_list_of_flat_objects_is_a_log_of_pairs(read, write):
    content = json.dumps([{"a": n * n % 5, "b": n % 3} for n in range(6)], indent=1)
    assert read(write(content, "tea.json")).values.shape == (6, 2)


# A row for each sensor

SENSORS = ("mq2", "mq3", "mq7")
WIDE = [[100 * (column + 1) + row * row % 13 for column in range(3)] for row in range(24)]
SMELLS = ["air"] * 8 + ["tea"] * 8 + ["air"] * 8
LONG = [
    {
        "time [s]": 2 * row + column / 50,
        "timestamp": f"2031-03-04 09:00:{2 * row + column / 50:06.3f}",
        "elapsed [s]": 2 * (row % 8),
        "_start": "2031-03-04 08:00:00",
        "sample": row,
        "id": 3 * row + column,
        "sensor": name,
        "name": name,
        "channel": column,
        "pin": f"A{column}",
        "value": WIDE[row][column],
        "ohms": WIDE[row][column],
        "unit": "mV",
        "label": SMELLS[row],
    }
    for row in range(24)
    for column, name in enumerate(SENSORS)
]
ORDERS = {
    "interleaved": LONG,
    "stacked": sorted(LONG, key=lambda r: r["sensor"]),
    "stacked in each recording": sorted(LONG, key=lambda r: (r["sample"] // 8, r["sensor"])),
}


def long_table(header, readings=LONG):
    return header + "\n" + "".join(",".join(str(r[n]) for n in header.split(",")) + "\n" for r in readings)


@pytest.mark.parametrize("order", ORDERS)
@pytest.mark.parametrize(
    "header",
    [
        "sensor,value,label",
        "time [s],sensor,value,label",
        "label,value,unit,sensor,timestamp",
        "elapsed [s],sensor,value,label",
        "sample,sensor,value,label",
        "id,timestamp,sensor,pin,value,label",
        "_start,timestamp,sensor,pin,value,label",
        "timestamp,name,value,label",
        "timestamp,sensor,ohms,label",
        "timestamp,channel,value,label",
    ],
)
def test_a_row_for_each_sensor(read, header, order):
    dataset = read(long_table(header, ORDERS[order]))
    names = ["sensor0", "sensor1", "sensor2"] if "channel" in header else SENSORS
    assert headings(dataset) == [name + " [mV]" * ("unit" in header) for name in names]
    assert_array_equal(dataset.values, WIDE)
    assert labels(dataset) == SMELLS


@pytest.mark.parametrize("header", ["sensor,value,label", "timestamp,sensor,value,label"])
@pytest.mark.parametrize("lost", [9, 10, 11])
def test_a_lost_reading_shifts_no_other(read, header, lost):
    expected = np.array(WIDE, float)
    expected.flat[lost] = NAN
    assert_array_equal(read(long_table(header, LONG[:lost] + LONG[lost + 1 :])).values, expected)


@pytest.mark.parametrize("readings", [LONG[::-1], random.Random(1).sample(LONG, len(LONG))])
def test_readings_out_of_order(read, readings):
    dataset = read(long_table("timestamp,sensor,value,label", readings), columns=SENSORS)
    assert_array_equal(dataset.values, WIDE)


def test_a_slow_sensor_keeps_its_value(read):
    readings = [r for r in LONG if r["sensor"] != "mq7" or r["sample"] % 4 == 0]
    dataset = read(long_table("time [s],sensor,value,label", readings))
    assert dataset.values[:, 2].tolist() == [WIDE[row - row % 4][2] for row in range(24)]


def test_a_row_for_each_sensor_in_a_workbook(read, tmp_path):
    workbook, header = openpyxl.Workbook(), ["sensor", "value", "label"]
    for row in (header, *([reading[name] for name in header] for reading in LONG)):
        workbook.active.append(row)
    workbook.save(tmp_path / "long.xlsx")
    assert_array_equal(read(tmp_path / "long.xlsx").values, WIDE)


def test_a_sensor_has_one_unit(read):
    with pytest.raises(InputError, match='line 74: a sensor\'s unit changes from "mV" to "V"'):
        read(long_table("sensor,value,unit") + "mq2,0.1,V\n")


@pytest.mark.parametrize(
    "content",
    [
        "time,sensor_id,gas,label\n" + "".join(f"{n // 3},{71 + n % 3},{9000 + n},air\n" for n in range(12)),
        "time,name,value\n" + "".join(f"{n},{('air', 'tea')[n // 6]},{n * n % 7}\n" for n in range(12)),
        "time,sensor,value\n" + "".join(f"{n},mq3,{n * n % 7}\n" for n in range(12)),
    ],
)
def test_tables_that_only_look_so_stay_as_they_are(write, content):
    (sheet,) = open_sheets(write(content))
    assert ",".join(field.name for field in sheet.structure.fields) == content.split("\n")[0]


# Home Assistant


def history(**entities):
    start = datetime(2031, 3, 4, 23, 58)
    return "entity_id,state,last_changed\n" + "".join(
        f"sensor.{name},{state},{start + timedelta(seconds=seconds):%Y-%m-%dT%H:%M:%S.%f}Z\n"
        for name, states in entities.items()
        for seconds, state in states.items()
    )


def test_states_are_held_on_one_clock(read):
    content = history(
        door={0: "on", 100: "off"},
        voc={0: 1, 60.02: 2, 119.99: 3, 240: "unavailable", 300.01: 5, 360: 4},
        gas={0: "unknown", 47: 10, 201: 20},
    )
    dataset = read(content, labelled=False)
    assert (headings(dataset), dataset.period_s) == (["sensor.voc", "sensor.gas"], 60)
    assert_array_equal(dataset.values.T, [[1, 2, 3, 3, NAN, 5, 4], [NAN, 10, 10, 10, 20, 20, 20]])


def test_years_of_silence_take_no_rows(read):
    content = history(voc={0: 1, 1: 2, 2: 3, 3: 1, 1e9: 4, 1e9 + 1: 2})
    assert read(content, labelled=False).values[:, 0].tolist() == [1, 2, 3, 1, 4, 2]


def test_a_history_that_would_fill_the_memory_is_refused(read, monkeypatch):
    monkeypatch.setattr(home_assistant, "MAX_ROWS", 100)
    with pytest.raises(InputError, match="limit of 100 cells"):
        read(history(voc={0: 1, 1: 2, 2: 3, 3: 1, 90: 4, 180: 2}))


# ESPHome

STATES = {
    "sending": "[D][sensor:094]: '{}': Sending state {:.5f} {} with 0 decimals of accuracy",
    "arrows": "[D][sensor:129]: '{}' >> {} {}",
    "client": "[S][sensor]: '{}' >> {} {}",
}
CHATTER = [
    "[D][text_sensor:064]: 'Mode': Sending state '3'",
    "[D][binary_sensor:036]: 'Door': Sending state ON",
    "[D][esp32.preferences:143]: Saving 1 preferences to flash: 0 cached, 1 written, 0 failed",
    "[W][wifi:653]: Event: Disconnected ssid='shed' reason=200",
    "[D][sgp30:282]: Got eCO2=1.0ppm TVOC=1.0ppb",
]


@pytest.mark.parametrize("spelling", STATES)
@pytest.mark.parametrize("wrapping", ["{line}", "\x1b[0;36m{line}\x1b[0m", "[{at}]\\033[0;36m{line}\\033[0m"])
def test_esphome_states(read, spelling, wrapping):
    lines = [(0, f"[C][adc:{n:03}]:   Update Interval: {n}.0s") for n in range(200)]
    for row in range(8):
        states = [("CO2", 400 + row * row, "ppm"), ("Uptime", row, "s"), ("WiFi", -60, "dBm")]
        states += [("MQ-3: raw", row % 3, "")] + [("PM 2.5", row, "µg/m³")] * (row % 4 == 0)
        lines += [(5 * row, line) for line in (*(STATES[spelling].format(*s) for s in states), *CHATTER)]
    content = "".join(wrapping.format(at=f"09:00:{at:02}", line=line) + "\n" for at, line in lines)
    dataset = read("INFO Reading configuration nose.yaml...\n" + content, labelled=False)
    assert headings(dataset) == ["CO2 [ppm]", "MQ-3: raw", "PM 2.5 [µg/m³]"]
    assert dataset.values.tolist() == [[400 + row * row, row % 3, row - row % 4] for row in range(8)]
    assert dataset.period_s == (5 if "{at}" in wrapping else None)


def test_a_stray_log_entry_does_not_make_a_log_esphomes(read):
    assert headings(read(CHATTER[3] + "\n" + "a: 1, b: 2\n" * 5, labelled=False)) == ["a", "b"]


def test_an_esphome_log_without_readings_holds_no_data(write):
    assert open_sheets(write("\n".join(CHATTER))) == []


# When a recording began

STARTED_S = datetime(2027, 1, 4, 13, 49, 2, tzinfo=UTC).timestamp()


@pytest.mark.parametrize("table", ["a,b\n1,2\n3,1\n2,2\n", "1 2\n3 1\n2 2\n", "a: 1, b: 2\n" * 5])
@pytest.mark.parametrize(
    ("titles", "started_s"),
    [
        ("=~=~=~=~=~= PuTTY log 2027.01.04 13:49:02 =~=~=~=~=~=", STARTED_S),
        ("# started,2027-01-04T13:49:02+01:00", STARTED_S),
        ('"# started";2027-01-04T13:49:02-08:00;;;', STARTED_S),
        ("Date: Jan 4, 2027, 1:49:02 PM", STARTED_S),
        ("Date: 04.01.2027\nTime: 13:49:02", STARTED_S),
        ("Start: 2027-01-04 13:49:02\nEnd: 2027-01-04 14:00:00", STARTED_S),
        ("Made: 2027-01-04 13:49:02\nCalibrated: 2026-01-04 14:00:00", None),
        ("Date: 04/01/2027 13:49:02", None),
        ("Date: 2027-01-04\nDuration: 10:00", None),
        ("Date: 2027-13-45 13:49:02", None),
    ],
)
def test_titles_may_say_when_a_recording_began(write, titles, started_s, table):
    assert open_sheets(write(f"{titles}\n{table}"))[0].started_s == started_s
