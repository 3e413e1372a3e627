"""Real files, as their owners saved them."""

import json

import pytest

# path: rows with readings, columns, classes, distinct recordings, period
EXPECTED = {
    "huerta": (4131, 8, 3, 97, 60),
    "smellnet/online_nuts": (6270, 8, 10, 10, None),
    "coffee": (27636, 8, 4, 12, None),
    "three-places": (8416, 6, 8, 24, 0.25),
    "tables/crx.data": (690, 15, 2, 690, None),
    "tables/processed.cleveland.data": (303, 13, 5, 303, None),
    "tables/cars_intervals.csv": (27, 8, 4, 27, None),
    "as-saved/semicolons": (16883, 3, 8, 71, None),
    "as-saved/title-rows": (5313, 7, 4, 4, 0.25),
    "as-saved/putty_sensors_data.csv": (581, 3, 1, 1, None),
    "as-saved/serial_monitor_output.txt": (22, 2, 1, 1, 1.16),
    "as-saved/20-4-gin.csv": (328, 18, 1, 1, None),
    "as-saved/whisky-05-01-24.txt": (492, 18, 1, 1, None),
    "as-saved/final_trainingset.csv": (121, 6, 4, 121, None),
    "as-saved/gathered_data.csv": (612, 4, 1, 1, None),
    "as-saved/AirQualityUCI.csv": (399, 10, 1, 1, 3600),
}


@pytest.mark.parametrize("path", EXPECTED)
def test_inspect(cli, data, path):
    found = json.loads(cli("inspect", data / path, "--json").out)
    counts = len(found["columns"]), len(found["classes"]), found["distinct_recordings"]
    assert (found["rows"], *counts, found["period_s"]) == EXPECTED[path]


def test_inspect_names_suspects_and_what_it_left(cli, data):
    shown = cli("inspect", data / "smellnet/offline_training").out
    assert '"Benzene" overflows to 4.29e+09' in shown
    assert '"Gas_Resistance" is dead in 49 of 250 recordings' in shown
    assert shown.count("Suspect") == 2
    assert "Temperature, Pressure, Humidity, Altitude (climate" in shown


def test_file_with_no_header_borrows_that_of_its_neighbour(read, data):
    dataset = read([data / "as-saved/whisky-05-01-24.txt", data / "as-saved/20-4-gin.csv"])
    assert (dataset.classes, dataset.columns[0].name) == (("gin", "whisky"), "COavg")


def test_options(cli, write):
    path = write("a,b,c,kind\n1,2,3,\x1b]0;x\n2,1,4,gin\n")
    options = (
        "--label-column",
        "kind",
        "--columns",
        "B,a,c",
        "--unit",
        "mV",
        "--unit",
        "a=V",
        "--qualitative",
        "c",
    )
    found = json.loads(cli("inspect", path, *options, "--rows", "series", "--period", "2", "--json").out)
    assert [(c["name"], c["unit"]) for c in found["columns"]] == [("b", "mV"), ("a", "V"), ("c", "")]
    assert (found["period_s"], found["columns"][2]["categories"]) == (2, ["3", "4"])
    assert "\x1b" not in cli("inspect", path, *options).out
    assert cli("inspect", path, "--period", "0").status == 2


def test_the_benchmarks_six_channels_leave_each_smellnet_file_a_recording(read, data):
    dataset = read(
        data / "smellnet/offline_training", columns=["NO2", "C2H5OH", "VOC", "CO", "Alcohol", "LPG"]
    )
    assert dataset.groups.tolist() == list(range(250))
