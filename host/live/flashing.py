"""Before and after an upload: firmware that talks on the port in use, and proof that it runs."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from serial.tools.list_ports_common import ListPortInfo

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.greeting import greet
from fuzzynose.link.ports import is_bridge, is_native_usb, open_serial
from fuzzynose.project.plan import Firmware
from fuzzynose.sim.board import SimulatedBoard
from fuzzynose.sim.ports import AVR_TARGETS, simulated_target


@contextmanager
def upload_port(port: str) -> Iterator[str]:
    """Yield what an uploader should open, having made sure that it can be opened."""
    target = simulated_target(port)
    if target is None:
        open_serial(port).close()
        yield port
    elif target in AVR_TARGETS:
        with SimulatedBoard(target, None, bootloader=True) as board:
            yield board.port
    else:
        raise InputError(f"{port}: has no bootloader. It needs no flashing: give it to `verify` or `stream`.")


def suited_to(device: ListPortInfo | None, firmware: Firmware, tell: Callable[[str], None]) -> Firmware:
    """On a chip's own USB port the firmware talks there, whatever the rig says: it may have no other."""
    if firmware.board.native_usb is None or not is_native_usb(device) or _asks_for_native_usb(firmware):
        return firmware
    tell(
        "This is the chip's own USB port, so the firmware will talk through it. "
        "`fuzzynose build` does the same with native_usb = true in nose.toml."
    )
    return replace(firmware, board=replace(firmware.board, native_usb=True))


def confirm_upload(
    firmware: Firmware, port: str, device: ListPortInfo | None, tell: Callable[[str], None]
) -> str:
    """Check that the board runs this firmware, and return its port, whose name the upload may have changed.

    `device` is what was behind the port before the upload.
    """
    if _asks_for_native_usb(firmware) and is_bridge(device):
        tell(
            f"The board was not greeted: nose.toml has native_usb = true, and {port} is a USB-serial bridge. "
            "Move the cable to the chip's own USB port, or remove that line and flash again."
        )
        return port
    try:
        with greet(port, device) as board:
            name, identity = board.name, board.identity
    except DeviceError as error:
        raise DeviceError(f"The upload succeeded, but greeting the board failed.\n{error}") from error
    held = None if not identity.model_kind else identity.fingerprint
    if held != (firmware.program.fingerprint if firmware.program else None):
        raise DeviceError(
            f"{name}: still runs other firmware after the upload. "
            "Check that no setting in user.ini sends the upload elsewhere, and flash again."
        )
    tell("The board answers, and holds this model." if firmware.program else "The board answers.")
    if name != port:
        tell(f"Its port is now {name}.")
    return name


def _asks_for_native_usb(firmware: Firmware) -> bool:
    return firmware.rig is not None and firmware.rig.native_usb
