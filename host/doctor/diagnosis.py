"""Turning a survey into findings."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations

import numpy as np

from fuzzynose.doctor.analog import analog_findings
from fuzzynose.doctor.finding import Finding
from fuzzynose.doctor.survey import Survey
from fuzzynose.link.board import Board
from fuzzynose.link.samples import Air, Hindrance
from fuzzynose.link.waiting import FORCE_ADVICE, objection_to
from fuzzynose.rig.model import Rig
from fuzzynose.rig.parts import TABLES

_LEAST_SWAP = 0.15  # of a log ratio
_WIRED = {"channels", "purge", "heater", "period_ms", *TABLES}


def diagnose(board: Board, survey: Survey, described: Rig | None = None) -> list[Finding]:
    """`described` is the rig in nose.toml."""
    findings, rig = [], survey.rig
    if survey.restarts:
        advice = (
            "It restarted while it was watched. Give the heaters a supply of their own, and check the cable."
        )
        findings.append(Finding("restarts", board.name, advice))
    if rig and described and rig.model_dump(include=_WIRED) != described.model_dump(include=_WIRED):
        advice = "It is not the rig that the board was flashed for. Run `fuzzynose flash`."
        findings.append(Finding("rig", "nose.toml", advice))
    if not survey.samples:
        return findings
    wiring = [*_bus_findings(rig, survey), *analog_findings(rig, survey)] if rig else []
    # Each of these would only repeat a fault in the wiring.
    return findings + _merged(wiring or [*_failures(board, survey)] or [*_baseline_findings(board, survey)])


def _merged(findings: list[Finding]) -> list[Finding]:
    """Those that differ only in their place become one."""
    places = defaultdict(list)
    for each in findings:
        places[each.fault, each.advice].append(each.place)
    return [Finding(fault, ", ".join(where), advice) for (fault, advice), where in places.items()]


def _bus_findings(rig: Rig, survey: Survey) -> Iterator[Finding]:
    wanted = {address: (part.title, part.i2c) for part in rig.parts if part.i2c for address in part.addresses}
    found, (sda, scl) = survey.addresses or [], rig.hardware.i2c
    for address in sorted(wanted.keys() - found):
        title, i2c = wanted[address]
        place = f"{title} at {address:#04x}"
        if others := [f"{each:#04x}" for each in found if each in i2c.addresses and each not in wanted]:
            advice = f"Nothing answers there, but a part does at {' and '.join(others)}. "
            advice += f"Correct {i2c.setting} in nose.toml" + (f", or its {i2c.pin} pin." if i2c.pin else ".")
            yield Finding("wrong address", place, advice)
        else:
            advice = f"Nothing answers there. Check its power, that SDA is on {sda} and SCL on {scl} and not "
            advice += f"swapped, and its {i2c.pin} pin." if i2c.pin else "swapped."
            yield Finding("no answer", place, advice)


def _failures(board: Board, survey: Survey) -> Iterator[Finding]:
    """Channels that give no value for a reason that the voltages and the bus do not show."""
    way_out = "Check its wires and its power."
    if not survey.rig:
        way_out += " To find the cause, run `fuzzynose flash` with no model, and then this again."
    has_baseline = any(sample.has_baseline for sample in survey.samples)
    named = [sample.culprit for sample in survey.samples]
    for channel in board.channels:
        is_shown = has_baseline or not channel.is_log_ratio
        lost = max(is_shown * int(np.isnan(survey.values(channel.name)).sum()), named.count(channel.name))
        if lost:
            yield Finding(
                "failed", channel.name, f"It was faulty in {lost} of {len(named)} samples. {way_out}"
            )


def _baseline_findings(board: Board, survey: Survey) -> Iterator[Finding]:
    last = survey.samples[-1]
    if not last.has_baseline or last.cause == Hindrance.HEATING:
        return
    ratios = {
        each.name: float(np.median(survey.values(each.name))) for each in board.channels if each.is_log_ratio
    }
    # Two swapped sensors differ from their baselines by equal and opposite amounts.
    swaps = [
        (one, other)
        for one, other in permutations(ratios, 2)
        if min(ratios[one], -ratios[other]) > max(_LEAST_SWAP, 3 * abs(ratios[one] + ratios[other]))
    ]
    for one, other in swaps:
        advice = (
            "Each reads what the other did when the baseline was taken, so their wires look swapped. "
            "Swap them back, or run `fuzzynose baseline --force` and record again."
        )
        yield Finding("swapped pin", f"{one} and {other}", advice)
    if last.air == Air.CLEANER and not swaps:
        advice = "The air is cleaner than the stored baseline. If it is clean air, run `fuzzynose baseline`."
        yield Finding("baseline", board.name, advice)
    elif last.air >= Air.DIRTIER and not swaps:
        yield Finding("baseline", board.name, f"Just now {objection_to(board, last)}. {FORCE_ADVICE}")
