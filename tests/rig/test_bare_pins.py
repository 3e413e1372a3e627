"""With no nose.toml, each input stays on the pin that it was recorded on, or the build is refused."""

import pytest

from fuzzynose.cli.firmware import plan
from fuzzynose.cli.options import BuildOptions
from fuzzynose.errors import InputError
from tests.support import noses
from tests.support.rigs import threshold_program, watch


@pytest.fixture
def pins(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def of(header, *options):
        rows = [(name, *row) for name, centre in noses.SMELLS.items() for row in noses.around(centre)]
        lines = [",".join(map(str, (second, *row))) for second, row in enumerate(rows)]
        (tmp_path / "log.csv").write_text("\n".join([f"time [s],label,{header}", *lines]))
        assert cli("train", "log.csv", "--model", "fgdt", "--features", "raw", *options).status == 0
        rig = plan(BuildOptions(tmp_path / "model.json")).rig
        return {each.name: each.source for each in rig.channels}

    return of


def test_inputs_keep_their_pins(pins):
    assert pins("A0,A1,A2", "--columns", "A2,A1") == {"A1": "A1", "A2": "A2"}
    assert pins("mq3_a5,mq2_a0,mq7_a3") == {"mq3_a5": "A5", "mq2_a0": "A0", "mq7_a3": "A3"}
    assert pins("x,y,z", "--columns", "x,y") == {"x": "A0", "y": "A1"}


@pytest.mark.parametrize(
    ("header", "columns"),
    [
        ("x,y,z", "y,z"),
        ("x,y,z", "x,z"),
        ("x,y,z", "z,y,x"),
        ("NO,y,z", "y,z"),
        ("reading,y,z", "y,z"),
        ("x,temp,z", "x,z"),
    ],
)
def test_an_input_whose_pin_is_in_doubt_is_refused(pins, header, columns):
    with pytest.raises(InputError, match=r"which pin.*fuzzynose init"):
        pins(header, "--columns", columns)


def test_the_board_knows_the_ends_of_counts_that_the_model_took_for_plain_numbers():
    with watch("native", None, threshold_program(200, 600, names=("x", "A3"))) as nose:
        nose.board.wire("A3", 200 * 5000 / 1024, 100)
        for millivolts, verdict in ((200 * 5000 / 1024, "air"), (0, "fault: x"), (5000, "fault: x")):
            nose.board.apply({"x": millivolts})
            assert verdict in nose.last()
