"""The commands typed into `fuzzynose simulate`: present a smell, unplug a sensor, reset the board."""

import signal
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from fuzzynose.data.dataset import Recipe
from fuzzynose.data.reading import read_dataset
from fuzzynose.errors import InputError
from fuzzynose.model.file import Model
from fuzzynose.sim import feeds
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.mox import SMELLS
from fuzzynose.sim.parts import Stimulus


class Console:
    def __init__(
        self,
        board: SimulatedBoard,
        play: Sequence[Path] | None,
        model: Model | None,
        tell: Callable[[str], None],
    ) -> None:
        self._board, self._tell = board, tell
        self._unplugged: dict[str, float] = {}
        self._actions: dict[str, Callable[[], object]] = {"reset": board.reset, "power": board.power_cycle}
        self._help = ["reset", "power (the board's, off and on)"]
        rig = board.rig
        if rig is None:
            if play:
                raise InputError(
                    "--play: this firmware reads no sensors. Describe them with `fuzzynose init`."
                )
            return
        if play:
            dataset = read_dataset(play, model.recipe if model else Recipe(), labelled=False)
            self._feed = feeds.playing(rig, dataset)
            wiring = feeds.wire_columns(rig, dataset.columns)
            pairs = ", ".join(
                f"{dataset.columns[index].name} into {channel.source}" for channel, index in wiring
            )
            tell(f"Playing {pairs}: a row for each sample, from the top at every reset.")
        else:
            array = feeds.array_for(rig)
            self._feed = feeds.smelling(rig, array)
            self._actions |= {smell: partial(array.expose, smell) for smell in SMELLS}
            self._actions["heaters off"] = partial(array.switch_heaters, False)
            self._actions["heaters on"] = partial(array.switch_heaters, True)
            self._help = [*SMELLS, "heaters off", "heaters on", *self._help]
            tell("The sensors are simulated, and are in clean air.")
        for channel in (each for each in rig.channels if each.is_analog):
            name, millivolts = channel.name, channel.part.unplugged_mv
            self._actions[f"unplug {name}"] = partial(self._unplugged.update, {name: millivolts})
            self._actions[f"plug {name}"] = partial(self._unplugged.pop, name, None)
        self._help += ["unplug CHANNEL", "plug CHANNEL"]
        board.feed(self._sense)

    def serve(self, lines: Iterable[str]) -> None:
        """Obey each line, and then keep the board running, until Ctrl-C."""
        choices = f"Type one of: {', '.join(self._help)}. Ctrl-C ends it."
        self._tell(choices)
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        signal.signal(signal.SIGTTIN, signal.SIG_IGN)  # or a job in the background would be stopped
        with suppress(KeyboardInterrupt):
            with suppress(OSError):
                for line in filter(None, map(str.strip, lines)):
                    self._actions.get(line, partial(self._tell, choices))()
            self._board.wait()

    def _sense(self, sweep: int) -> Stimulus:
        return {**self._feed(sweep), **self._unplugged}
