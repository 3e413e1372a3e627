"""Each part and each board is complete, and keeps its facts to itself."""

import re
from pathlib import Path

import pytest

from fuzzynose.project.tools import FIRMWARE
from fuzzynose.rig.boards import BOARDS
from fuzzynose.rig.file import load_rig
from fuzzynose.rig.parts import PARTS, part_for

ROOT = Path(__file__).parents[2]


@pytest.mark.parametrize("part", PARTS)
def test_a_parts_module_driver_and_chip_model_have_its_name(part):
    assert part.__module__ == f"fuzzynose.rig.parts.{part.name}"
    driver = (FIRMWARE / "drivers" / f"{part.name}.c").read_text()
    assert all(f" {part.name}_{function}(" in driver for function in ("poll", *part.hooks))
    assert part.is_timed == ("elapsed_ms" in driver)
    if part.is_simulated:
        assert f'CHIP_MODEL("{part.name}"' in (FIRMWARE / "sim" / "parts" / f"{part.name}.c").read_text()
    assert {part_for(source) for source in re.findall(r'"(.+?)"', part.example)} == {part}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_boards_layer_exists_and_a_simulated_board_builds_offline(board):
    assert all((FIRMWARE / "arduino" / name).exists() for name in board.family.layer)
    if board.family.runs_in_simavr:
        assert board.system_build.cpu_hz == 16_000_000  # CHIP_HZ in firmware/sim/avr_chip.h


def test_the_description_that_flashed_boards_carry_keeps_its_form():
    description = load_rig(ROOT / "tests" / "formats" / "nose-1.toml").description
    assert description.startswith(
        '{"board":"mega","period_ms":500,"warm_up_s":120.0,"channels":[{"name":"mq3","source":"A0",'
        '"measure":"log-ratio","load_ohms":10000.0,"divider_ohms":[10000.0,10000.0],"oversample":8},'
    )
    assert description.endswith(
        '],"multiplexer":{"signal":"A1","select":["D22","D23","D24","D25"]},"sht3x":{"address":69},'
        '"dht22":{"pin":"D2"},"purge":{"pin":"D7","active_low":true},"heater":{"pin":"D9"}}'
    )
