"""From an empty folder and a blank Uno to a taught nose, by the command line alone."""

import csv
import json
import re
from pathlib import Path

import serial

from fuzzynose.cli.guide import TerminalGuide
from fuzzynose.link.connection import Connection
from fuzzynose.model.file import Model
from fuzzynose.rig.file import load_rig
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.feeds import array_for, resistances
from fuzzynose.sim.mox import CLEAN_AIR

SMELLS = ("coffee", "garlic", "wine")
# To keep the simulation short, a second of the sensors' time passes in each tenth of the board's.
TIMING = ("--clean", 1.5, "--rise", 1, "--seconds", 3, "--purge", 5)


class Kitchen:
    """The user, and the board on their table. Its clock moves only while a command waits for it."""

    def __init__(self, cli, uno, monkeypatch):
        self._cli, self._uno, self._array = cli, uno, array_for(uno.rig)
        self.strength, self.unplugged = 1.0, {}
        self._seconds, read = 0.0, serial.Serial.read

        def wait_and_read(port, size):
            if not port.in_waiting:
                uno.advance(0.01)
                self._seconds += 0.01
            return read(port, port.in_waiting)

        monkeypatch.setattr(serial.Serial, "read", wait_and_read)
        monkeypatch.setattr(Connection.__init__, "__defaults__", (lambda: self._seconds,))
        monkeypatch.setattr(TerminalGuide, "tell", lambda _, message: self._obey(message))
        self._is_flashing, self._kilohms = False, self._array.step()
        uno.feed(self._sense)

    def _sense(self, _):
        if not self._is_flashing:  # that takes real time, which must not change what is smelled later
            self._kilohms = self._array.step()
        return {**resistances(self._uno.rig, self._kilohms), **self.unplugged}

    def run(self, *arguments):
        outcome = self._cli(*arguments)
        assert outcome.status == 0, outcome.err
        return outcome.out

    def on_board(self, *arguments):
        self._uno.pace(0, hurry=False)
        self._is_flashing = arguments[0] == "flash"
        self._uno.pace(int(self._is_flashing), hurry=self._is_flashing)
        return self.run(*arguments, "--port", self._uno.port)

    def hold(self, smell):
        self._array.expose(smell, self.strength)

    def verdicts(self, smell, count=70):
        self.hold(smell)
        return list(csv.DictReader(self.on_board("stream", "--count", count).splitlines()))

    def named(self, smell):
        """The commonest of the last verdicts."""
        names = [row["class"] or row["status"] for row in self.verdicts(smell)[-20:]]
        return max(names, key=names.count)

    def _obey(self, message):
        if match := re.match("Put (.*) by|Take .* away", message):
            self.hold(match[1] or CLEAN_AIR)


def test_the_whole_way(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("init", "--board", "uno").status == 0
    toml = Path("nose.toml")
    toml.write_text(
        toml.read_text()
        .replace("warm_up_s = 180", "warm_up_s = 3")
        .replace("period_ms = 1000", "period_ms = 100")
    )
    with SimulatedBoard("uno", None, load_rig(toml), speed=0, bootloader=True) as uno:
        kitchen = Kitchen(cli, uno, monkeypatch)
        kitchen.on_board("flash")
        for kitchen.strength in (0.7, 1.4, 1.0):
            for smell in SMELLS:
                kitchen.on_board("record", smell, *TIMING)
        trained = json.loads(kitchen.run("train", "recordings", "--model", "lamda", "--json"))
        assert (trained["recordings"], trained["classes"]) == (9, [CLEAN_AIR, *SMELLS])
        assert trained["accuracy"] > 0.95

        assert json.loads(kitchen.on_board("flash", "model.json", "--json"))["lesson_slots"] > 0
        assert "Stored the baseline of mq3, mq135" in kitchen.on_board("baseline")
        assert [kitchen.named(smell) for smell in (CLEAN_AIR, *SMELLS)] == [CLEAN_AIR, *SMELLS]
        assert kitchen.named("lighter gas") == "unknown"

        kitchen.unplugged = {"mq135": 0.0}
        assert {(row["status"], row["reason"]) for row in kitchen.verdicts("wine", 5)} == {
            ("fault", "mq135 has failed")
        }
        kitchen.unplugged = {}

        kitchen.hold("cheese")
        assert "cheese: taught from 30 samples" in kitchen.on_board("teach", "cheese", "--rise", 3)
        uno.power_cycle()
        assert "heaters" in kitchen.verdicts("cheese", 20)[0]["reason"]
        assert [kitchen.named(smell) for smell in ("cheese", CLEAN_AIR, *SMELLS)] == [
            "cheese",
            CLEAN_AIR,
            *SMELLS,
        ]

        assert json.loads(kitchen.on_board("verify", "model.json", "recordings", "--json"))["mismatches"] == 0
        kitchen.on_board("teach", "--model", "model.json", "-o", "taught.json")
        taught = Model.load("taught.json")
        names = [channel.name for channel in taught.program.inputs]
        kitchen.hold("cheese")
        live = kitchen.on_board("stream", "--format", "jsonl", "--count", 70)
        trace = taught.predict(
            [[json.loads(line)["values"][name] for name in names] for line in live.splitlines()]
        )
        assert {taught.program.classes[i] for i in trace.nearest[-20:]} == {"cheese"} and not trace.status[
            -20:
        ].all()
