"""The whole examination: tools, port, board and rig. Whatever goes wrong in it is a finding."""

import math
import platform
from contextlib import ExitStack
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from fuzzynose import __version__
from fuzzynose.doctor.analog import level_of, trend_and_noise
from fuzzynose.doctor.diagnosis import diagnose
from fuzzynose.doctor.finding import Finding
from fuzzynose.doctor.survey import Survey, survey
from fuzzynose.errors import FuzzynoseError
from fuzzynose.link.board import Board
from fuzzynose.link.greeting import greet
from fuzzynose.link.ports import find_port, usb_device
from fuzzynose.link.simulated import open_port
from fuzzynose.project.inventory import describe_tools
from fuzzynose.project.plan import choose_board
from fuzzynose.rig.file import find_rig
from fuzzynose.rig.model import Rig
from fuzzynose.sim.ports import simulated_target
from fuzzynose.text import counted


@dataclass(frozen=True)
class ChannelState:
    """None where it was not measured."""

    name: str
    unit: str
    value: float | None
    noise: float | None  # a standard deviation, in the same unit
    source: str | None = None
    millivolts: float | None = None  # on the converter's input
    noise_mv: float | None = None
    above_low_mv: float | None = None  # the distances from the converter's limits
    below_high_mv: float | None = None
    ohms: float | None = None


@dataclass
class Checkup:
    facts: dict[str, str] = field(default_factory=dict)
    channels: list[ChannelState] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)


def check_up(port: str | None, rig_path: Path | None) -> Checkup:
    result, rig = Checkup(), None
    result.facts["fuzzynose"] = f"{__version__}, Python {platform.python_version()}, {platform.platform()}"
    try:
        rig = find_rig(rig_path)
    except FuzzynoseError as error:
        result.findings.append(Finding("rig", "", str(error)))
    except OSError as error:
        result.findings.append(Finding("rig", str(error.filename), f"{error.strerror}. Check --rig."))
    for tool in describe_tools(choose_board(rig.board if rig else None)):
        result.facts[tool.name] = "see below" if tool.is_problem else tool.detail
        if tool.is_problem:
            result.findings.append(Finding("tools", tool.name, tool.detail))
    try:
        with ExitStack() as stack:
            port = port or find_port()
            result.facts["port"] = _describe_port(port)
            board = stack.enter_context(greet(stack.enter_context(open_port(port, None, rig))))
            board.name = port
            examine(board, rig, result)
    except FuzzynoseError as error:
        result.findings.append(Finding("port", "", str(error)))
    return result


def examine(board: Board, rig: Rig | None, result: Checkup) -> None:
    identity = board.identity
    holds = "firmware for recording" if not identity.model_kind else f"model {identity.fingerprint:08x}"
    channels = counted(identity.channel_count, "channel")
    result.facts["board"] = f"{holds}; {channels} every {identity.period_ms} ms"
    if not identity.channel_count:
        return
    seen = survey(board)
    if seen.rig:
        result.facts["board"] = f"{seen.rig.hardware.title}, {result.facts['board']}"
        found = ", ".join(f"{address:#04x}" for address in seen.addresses or ()) or "nothing answers"
        is_scanned = seen.addresses is not None
        result.facts["I2C"] = found if is_scanned else "not scanned, since its pins have another use"
    else:
        result.facts["I2C"] = "not scanned. For that and the voltages, run `fuzzynose flash` with no model"
    if seen.samples:
        result.facts["status"] = f"{seen.samples[-1].status.word}: {seen.samples[-1].reason}"
        result.channels = [_state_of(board, index, seen) for index in range(identity.channel_count)]
    elif not seen.restarts:
        result.facts["status"] = "not watched, since its samples are too far apart"
    result.findings += diagnose(board, seen, rig)


def _describe_port(port: str) -> str:
    if simulated_target(port):
        return f"{port}, simulated"
    device = usb_device(port)
    return f"{port}, {device.description} ({device.vid:04x}:{device.pid:04x})" if device else port


def _state_of(board: Board, index: int, seen: Survey) -> ChannelState:
    readout = board.channels[index]
    values = seen.values(readout.name)
    known = values[np.isfinite(values)]
    numbers = [float(np.median(known)) if len(known) else math.nan, trend_and_noise(seen.seconds, values)[1]]
    channel = seen.rig.channels[index] if seen.rig else None
    if seen.rig and channel and channel.is_analog:
        level = level_of(seen.rig, channel, seen)
        numbers += [level.millivolts, level.noise, level.above_low, level.below_high, level.ohms]
    value, noise, *circuit = (float(f"{each:.6g}") if math.isfinite(each) else None for each in numbers)
    return ChannelState(
        readout.name, readout.unit, value, noise, channel.source if channel else None, *circuit
    )
