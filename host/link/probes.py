"""What only firmware for recording can be asked: its rig, and what its drivers read."""

import math
import struct

from pydantic import ValidationError

from fuzzynose.errors import DeviceError
from fuzzynose.link.board import Board
from fuzzynose.link.connection import Refused
from fuzzynose.link.protocol import SENSOR_FAILED, Kind, Probe
from fuzzynose.project.tables import target_of
from fuzzynose.rig.model import Rig


def ask(board: Board, probe: Probe, which: int = 0) -> bytes:
    return board.connection.ask(Kind.PROBE, probe, *which.to_bytes(2, "little"))


def unpack(board: Board, layout: str, reply: bytes) -> tuple[int, ...]:
    try:
        return struct.unpack(layout, reply)
    except struct.error as error:
        raise DeviceError(
            f"{board.name}: sent a reply that makes no sense. Run `fuzzynose flash`."
        ) from error


def rig_of(board: Board) -> Rig | None:
    """None unless it has firmware for recording that this version can read."""
    text = b""
    try:
        while len(text) < 0xFF00 and (part := ask(board, Probe.RIG, len(text))):
            text += part
        return Rig.model_validate_json(text)
    except (Refused, ValidationError):
        return None


def last_read(board: Board, rig: Rig) -> dict[str, float]:
    """By channel: millivolts on an analog one's converter, or a custom one in its unit. NaN if it failed."""
    raw, found = unpack(board, f"<{len(rig.channels)}i", ask(board, Probe.RAW)), {}
    for channel, value in zip(rig.channels, raw, strict=True):
        step = 10.0**-channel.decimals
        if channel.is_analog:
            step = rig.converter(channel).step_mv / target_of(rig, channel).samples
        found[channel.name] = math.nan if value == SENSOR_FAILED else step * value
    return found
