import configparser
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from platformio.project.config import ProjectConfig

from fuzzynose import Model
from fuzzynose.errors import InputError
from fuzzynose.project.build import build
from fuzzynose.project.plan import plan_firmware
from fuzzynose.project.sources import write_project
from fuzzynose.project.toolchain import system_toolchain
from fuzzynose.rig.boards import BOARDS
from fuzzynose.sim.board import SimulatedBoard
from tests.support.rigs import channel, rig_of, threshold_program

ROOT = Path(__file__).parents[2]
CUSTOM_RIG = 'board = "uno"\n[[channel]]\nname = "gas"\nsource = "custom"\n'
official = pytest.mark.skipif(
    not os.environ.get("FUZZYNOSE_TEST_REGISTRY"),
    reason="set FUZZYNOSE_TEST_REGISTRY=1 to fetch official platforms",
)


@pytest.fixture
def here(tmp_path, monkeypatch):
    folder = tmp_path / "my nose (2)"
    folder.mkdir()
    monkeypatch.chdir(folder)
    Model(program=threshold_program(200, 600)).save("model.json")
    return folder


def test_a_rebuild_compiles_nothing_and_keeps_the_users_files(cli, here):
    (here / "nose.toml").write_text(CUSTOM_RIG)
    first = json.loads(cli("build", "model.json", "-o", "a b", "--json").out)
    assert 3000 < first["flash_bytes"] < 9000 and 200 < first["ram_bytes"] < 500
    assert first["files_compiled"] > 5 and not first["replay_only"]
    assert json.loads(cli("build", "model.json", "-o", "a b", "--json").out) == first | {"files_compiled": 0}

    users = [here / "a b" / "src" / name for name in ("action.cpp", "custom_sensors.cpp")]
    for path in users:
        path.write_text(path.read_text() + "// mine\n")
    (here / "nose.toml").unlink()
    outcome = cli("build", "model.json", "-o", "a b", "--board", "nano")
    assert (outcome.status, "A0 is gas" in outcome.err, "30,720" in outcome.out) == (0, True, True)
    assert all(path.read_text().endswith("// mine\n") for path in users)


def test_someone_elses_project_is_not_overwritten(cli, here):
    (here / "platformio.ini").write_text("mine")
    assert cli("build", "model.json", "-o", ".").status == 2
    assert (here / "platformio.ini").read_text() == "mine"
    assert not (here / "src").exists()


def test_an_error_in_the_users_code_is_shown(cli, here):
    (here / "out" / "src").mkdir(parents=True)
    (here / "out" / "src" / "action.cpp").write_text("int broken = nonsense;\n")
    outcome = cli("build", "-o", "out")
    assert outcome.status == 1
    assert "action.cpp:1" in outcome.err and "nonsense" in outcome.err


def test_what_needs_the_registry_is_written_and_explained(cli, here):
    outcome = cli("build", "model.json", "--board", "esp32", "-o", "esp")
    assert (outcome.status, "Replay only" in outcome.err, "pio run" in outcome.err) == (1, True, True)
    assert f"platform = {BOARDS['esp32'].family.platform}" in (here / "esp" / "platformio.ini").read_text()
    (here / "nose.toml").write_text('lib_deps = ["owner/Some Library@^2"]\n' + CUSTOM_RIG)
    outcome = cli("build", "model.json")
    assert (outcome.status, "lib_deps" in outcome.err) == (1, True)


def test_flash_explains_a_dead_port_before_it_builds(cli, here):
    outcome = cli("flash", "--port", here / "no-such-port")
    assert (outcome.status, "no such port" in outcome.err) == (1, True)
    assert cli("flash", "--port", "sim:native").status == 2
    assert not (here / "nose-firmware").exists()


def test_a_mega_is_flashed_through_its_bootloader(cli, here):
    outcome = cli("flash", "model.json", "--port", "sim:mega", "--json")
    assert (outcome.status, json.loads(outcome.out)["board"]) == (0, "mega")


def test_a_running_simulation_is_flashed_where_the_official_platform_is_installed(cli, here, monkeypatch):
    """The stand-in takes that platform's place, and like it sets DTR before an upload unless told not to."""
    environment = system_toolchain().environment
    packages = shutil.copytree(environment["PLATFORMIO_PACKAGES_DIR"], here / "packages")
    for name in ("toolchain-atmelavr", "framework-arduino-avr"):
        (packages / name).mkdir()
    for name, value in (environment | {"PLATFORMIO_PACKAGES_DIR": str(packages)}).items():
        monkeypatch.setenv(name, value)
    monkeypatch.delenv("FUZZYNOSE_TOOLCHAIN")
    with SimulatedBoard("uno", None, bootloader=True) as board:
        outcome = cli("flash", "model.json", "--port", board.port)
    assert outcome.status == 0, outcome.err
    assert "holds this model" in outcome.err and "system's avr-gcc" not in outcome.err


@pytest.mark.parametrize("section", ["env:nano-old", "env"])
def test_the_users_flags_add_to_ours(tmp_path, section):
    write_project(plan_firmware(BOARDS["nano-old"], None, None), tmp_path)
    (tmp_path / "user.ini").write_text(f"[{section}]\nbuild_flags = -DMINE\nbuild_src_flags = -DMINE_TOO\n")
    lines = system_toolchain().run(tmp_path, ["--verbose"], "Building").splitlines()
    (compiling,) = (line.split() for line in lines if line.endswith("board_avr.cpp"))
    (linking,) = (line.split() for line in lines if "-o .pio/build/nano-old/firmware.elf" in line)
    assert {"-DMINE", "-DMINE_TOO", "-DBOARD_OLD_BOOTLOADER", "-DARDUINO_AVR_NANO"} <= set(compiling)
    assert "-Wl,--relax" in linking


def test_an_esp32s3_image_is_for_4_mb_of_flash(tmp_path):
    write_project(plan_firmware(BOARDS["esp32s3"], threshold_program(200, 600), None), tmp_path)
    for folder in (tmp_path, ROOT):
        settings = ProjectConfig(str(folder / "platformio.ini")).items(env="esp32s3", as_dict=True)
        assert settings["board_upload.flash_size"] == "4MB"
        assert settings["board_build.partitions"] == "default.csv"


def test_a_moved_project_builds_with_no_fuzzynose_and_no_warning(tmp_path):
    names = ('12" pizza */', "café\\")
    rig = rig_of(channel(names[0], "A0"), channel(names[1], "custom"), channel("t", "sht3x:humidity"))
    write_project(
        plan_firmware(BOARDS["uno"], threshold_program(200, 600, names=names), rig), tmp_path / "made"
    )
    moved = (tmp_path / "made").rename(tmp_path / "else where")
    (moved / "user.ini").write_text("[env:uno]\nbuild_src_flags = -Wextra -Werror\n")
    (tmp_path / "fuzzynose.py").write_text("raise ImportError")
    environment = os.environ | system_toolchain().environment | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-m", "platformio", "run"], cwd=moved, env=environment, check=True)
    assert (moved / ".pio" / "build" / "uno" / "firmware.hex").exists()


def test_the_library_builds_in_someone_elses_project_and_as_its_own_sketch(tmp_path):
    project = tmp_path / "their project"
    model = Model(program=threshold_program(200, 600))
    model.generate(project / "lib" / "kitchen", "kitchen")
    (project / "platformio.ini").write_text(
        "[env:uno]\nplatform = atmelavr\nboard = uno\nframework = arduino\n"
    )
    (sketch,) = (project / "lib" / "kitchen" / "examples").glob("*/*.ino")
    (project / "src").mkdir()
    shutil.copy(sketch, project / "src")
    assert b"kitchen_" in build(project, BOARDS["uno"], system_toolchain()).elf.read_bytes()


def test_a_mega_whose_constants_pass_64_kb_is_refused_after_linking(tmp_path):
    write_project(plan_firmware(BOARDS["mega"], None, None), tmp_path)
    (tmp_path / "src" / "action.cpp").write_text(
        '#include <Arduino.h>\n#include "hook.h"\n'
        "const char a[30000] PROGMEM = {1}, b[30000] PROGMEM = {2}, c[10000] PROGMEM = {3};\n"
        "void nose_on_verdict(uint8_t i, uint8_t) { GPIOR0 = pgm_read_byte(a + i) + pgm_read_byte(b + i) + "
        "pgm_read_byte(c + i); }\n"
    )
    with pytest.raises(InputError, match=r"7\d,\d\d\d bytes of constants"):
        build(tmp_path, BOARDS["mega"], system_toolchain())


def test_the_root_project_builds_its_example(tmp_path):
    shutil.copy(ROOT / "platformio.ini", tmp_path)
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    system_toolchain().run(tmp_path, ["-e", "uno"], "The example")
    assert b"model_" in (tmp_path / ".pio" / "build" / "uno" / "firmware.elf").read_bytes()

    settings = configparser.ConfigParser()
    settings.read(ROOT / "platformio.ini")
    for board in BOARDS.values():
        if board.name != "nano-old":
            own = settings[f"env:{board.name}"]
            assert (own["board"], settings[own["extends"]]["platform"]) == (
                board.platformio_id,
                board.family.platform,
            )


@official
@pytest.mark.parametrize("board", BOARDS)
def test_every_board_builds_on_its_official_platform(cli, here, monkeypatch, board):
    monkeypatch.setenv("FUZZYNOSE_TOOLCHAIN", "official")
    names = ("mq3", "mq135", "mq136", "mq2")
    Model(program=threshold_program(20_000, 5000, "ohm", names)).save("model.json")
    cli("init", "--board", board)
    with (here / "nose.toml").open("a") as rig:
        rig.write('[[channel]]\nname = "humidity"\nsource = "sht3x:humidity"\n')
    outcome = cli("build", "model.json")
    assert outcome.status == 0, outcome.err
