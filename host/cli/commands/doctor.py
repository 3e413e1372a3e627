import textwrap
from dataclasses import asdict
from typing import TYPE_CHECKING

import typer

from fuzzynose.cli.options import AsJson, Port, RigPath
from fuzzynose.cli.output import note, print_json, print_table
from fuzzynose.text import counted, printable

if TYPE_CHECKING:
    from fuzzynose.doctor.checkup import ChannelState

_HEADINGS = ("channel", "source", "mV", "noise", "to bottom", "to top", "kOhm", "value")


def command(port: Port = None, rig: RigPath = None, json: AsJson = False) -> None:
    """Check the tools, the port, the board and its wiring, and say what to fix. Run it in clean air."""
    from fuzzynose.doctor.checkup import check_up

    note("Examining. This takes about 15 s.")
    result = check_up(port, rig)
    if json:
        print_json(asdict(result))
    else:
        print_table(list(result.facts.items()), text_columns=(0, 1))
        if result.channels:
            print()
            print_table([_HEADINGS, *map(_cells, result.channels)], text_columns=(0, 1, 7))
        print(f"\n{counted(len(result.findings), 'problem')}:" if result.findings else "\nNo problem found.")
        for each in result.findings:
            print(f"\n{printable(': '.join(filter(None, (each.fault, each.place))))}")
            print(textwrap.indent("\n".join(map(printable, each.advice.splitlines())), "  "))
    if result.findings:
        raise typer.Exit(1)


def _cells(state: "ChannelState") -> list[str]:
    kilohms = None if state.ohms is None else state.ohms / 1000
    numbers = (state.millivolts, state.noise_mv, state.above_low_mv, state.below_high_mv, kilohms)
    noise = "" if state.noise is None else f", noise {state.noise:.2g}"
    value = "-" if state.value is None else f"{state.value:g} {state.unit.partition(' o')[0]}{noise}"
    circuit = ("-" if each is None else f"{each:,.1f}" for each in numbers)
    return [state.name, state.source or "-", *circuit, value]
