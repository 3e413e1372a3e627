"""Finding and opening serial ports, and explaining why one will not open."""

import errno
import sys

import serial
from serial.tools.list_ports import comports

from fuzzynose.errors import DeviceError, InputError
from fuzzynose.link.protocol import BAUD

_READ_TIMEOUT_S, _WRITE_TIMEOUT_S = 0.02, 5.0
_BUSY = "another program has it open. Close any serial monitor, plotter or other fuzzynose command."


def find_port() -> str:
    """The one USB serial device that is plugged in."""
    found = [port for port in comports() if port.vid is not None]
    if not found:
        raise DeviceError(
            "No board is plugged in. Use a USB cable that carries data, or name a port with --port; "
            "sim:uno and sim:native are simulated boards."
        )
    if len(found) > 1:
        choices = ", ".join(f"{port.device} ({port.description})" for port in found)
        raise InputError(f"Several boards are plugged in: {choices}. Choose one with --port.")
    return found[0].device


def open_serial(url: str, baud: int = BAUD) -> serial.Serial:
    """A device or pyserial URL, whose reads give up after a few milliseconds."""
    write_timeout = None if url.startswith("rfc2217:") else _WRITE_TIMEOUT_S  # pyserial supports none there
    try:
        return serial.serial_for_url(
            url, baudrate=baud, timeout=_READ_TIMEOUT_S, write_timeout=write_timeout, exclusive=True
        )
    except ValueError as error:
        raise InputError(f"--port {url}: {error}. Name a device, a pyserial URL or sim:uno.") from error
    except OSError as error:
        raise DeviceError(f"{url}: {_explain(error)}") from error


def _explain(error: OSError) -> str:
    # On Windows, pyserial quotes the error without its errno, and denies access to a busy port.
    if error.errno == errno.ENOENT or "FileNotFoundError" in str(error):
        return "no such port. Check the cable, or leave out --port to have the board found."
    if error.errno in (errno.EBUSY, errno.EAGAIN) or "PermissionError" in str(error):
        return _BUSY
    if error.errno == errno.EACCES:
        group = "Run `sudo usermod -aG dialout $USER` (uucp on Arch), then log in again."
        return f"permission denied. {group if sys.platform == 'linux' else 'Ask for access to the device.'}"
    return f"cannot be opened as a serial port ({error}). Check the name and the cable."
