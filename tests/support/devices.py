"""Devices that are not a healthy board, behind pseudo-terminals; and entries for the list of USB ports."""

import os
import select
import termios
import threading
import tty
from contextlib import contextmanager

from serial.tools.list_ports_common import ListPortInfo

from fuzzynose.link import ports
from fuzzynose.link.protocol import HELLO, VERSION, Decoder, Frame, Kind

NATIVE, CP2102, CH340 = (0x303A, 0x1001), (0x10C4, 0xEA60), (0x1A86, 0x7523)


def usb_port(name, ids, location="1-2", serial_number=None):
    port = ListPortInfo(name)
    (port.vid, port.pid), port.location, port.serial_number = ids, location, serial_number
    return port


def plug_in(monkeypatch, *listed):
    monkeypatch.setattr(ports, "comports", lambda: listed)


def answering(fingerprint=None):
    """Firmware that holds this model, or none."""
    decoder = Decoder()
    kind = int(fingerprint is not None)
    hello = HELLO.pack(VERSION, fingerprint or 0, 1000, 1, kind, *[0] * 12)
    return lambda data: b"".join(
        Frame(each.kind, each.tag, hello if each.kind == Kind.HELLO else b"").encode()
        for each in decoder.feed(data)
        if each.kind != Kind.DAMAGED
    )


def printing(text, first=b""):
    """Prints `first` once it is spoken to, and then `text` every time."""
    pending = [first]
    return lambda _: pending.pop() + text if pending else text


@contextmanager
def device(respond, baud=115200, *, banner=b""):
    """Yield the port of a device that sends respond(what it is sent). At another rate both are garbled.

    `banner` comes first, and is readable at 115200.
    """
    ours, theirs = os.openpty()
    tty.setraw(theirs)
    done = threading.Event()

    def serve():
        early = banner
        while not done.is_set():
            if select.select([ours], [], [], 0.01)[0]:
                data = os.read(ours, 4096)
                if termios.tcgetattr(theirs)[5] == getattr(termios, f"B{baud}"):
                    reply = respond(data)
                else:
                    reply = bytes(byte * 37 % 256 for byte in respond(bytes(len(data))))
                os.write(ours, early + reply)
                early = b""

    thread = threading.Thread(target=serve, daemon=True)
    thread.start()
    try:
        yield os.ttyname(theirs)
    finally:
        done.set()
        thread.join()
        for end in (ours, theirs):
            os.close(end)
