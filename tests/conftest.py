import os
from dataclasses import dataclass
from pathlib import Path

import pytest
from hypothesis import settings

from fuzzynose.cli.app import main
from tests.support.bench import Bench, build_bench

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")
os.environ["FUZZYNOSE_TOOLCHAIN"] = "system"  # no test asks for the PlatformIO registry


@pytest.fixture(scope="session")
def data():
    """The folder of public data sets."""
    folder = Path(os.environ.get("FUZZYNOSE_DATA", Path(__file__).parents[2] / "shared" / "data"))
    if not folder.is_dir():
        stop = pytest.fail if os.environ.get("CI") == "true" else pytest.skip
        stop(f"no data sets in {folder}; set FUZZYNOSE_DATA")
    return folder.resolve()


@dataclass
class Outcome:
    status: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def run(*arguments):
        capsys.readouterr()
        with pytest.raises(SystemExit) as stop:
            main([str(argument) for argument in arguments])
        return Outcome(stop.value.code, *capsys.readouterr())

    return run


@pytest.fixture(scope="session")
def firmware(tmp_path_factory):
    """Builds each bench firmware once."""
    built = {}

    def build(program=None, rig=None):
        key = (program and program.model_dump_json(), rig)
        if key not in built:
            built[key] = build_bench(tmp_path_factory.mktemp("bench"), program, rig)
        return built[key]

    return build


@pytest.fixture
def bench(firmware, tmp_path_factory):
    """Starts a bench; at the end, the sanitisers must have had nothing to say."""
    started = []

    def start(program=None, rig=None, seed=0, edit=None):
        if edit:
            executable = build_bench(tmp_path_factory.mktemp("edited"), program, rig, edit)
        else:
            executable = firmware(program, rig)
        started.append(Bench(executable, seed))
        return started[-1]

    yield start
    for each in started:
        each.stop()
