import pytest

from tests.support.bench import Bench, build_bench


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
