"""Firmware for RV32 and Xtensa under QEMU, behind a pseudo-terminal."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fuzzynose.sim.targets import MACHINES

# QEMU outlives its parent. This shell ends it when its own input closes, as it does if we are killed.
_WATCHER = '"$@" <&1 & read -r _; kill $!; wait'


@contextmanager
def qemu_port(machine: str, elf: Path) -> Iterator[str]:
    import tty

    command = [*MACHINES[machine].command(elf), "-icount", "shift=0", "-serial", "stdio"]
    board_end, our_end = os.openpty()
    try:
        tty.setraw(our_end)
        shell = ["sh", "-c", _WATCHER, "sh", *command]
        with subprocess.Popen(
            shell, stdin=subprocess.PIPE, stdout=board_end, stderr=subprocess.DEVNULL, start_new_session=True
        ):
            yield os.ttyname(our_end)
    finally:
        os.close(board_end)
        os.close(our_end)
