import pytest

from fuzzynose.errors import DeviceError
from fuzzynose.project.image import sizes
from fuzzynose.sim.bare import compile_bare, run_bare

ECHO = """
#include "bare.h"
static volatile uint8_t step = 1;
__attribute__((noinline)) static uint8_t deep(uint8_t byte) {
    volatile uint8_t frame[300];
    frame[0] = byte;
    return frame[0] + step;
}
int main(void) {
    for (;;) {
        bare_write(deep(bare_read()));
        bare_start();
        __asm__ volatile("nop\\nnop\\nnop");
        bare_stop();
    }
}
"""


def build(target, folder, source):
    (folder / "main.c").write_text(source)
    return compile_bare(target, [folder / "main.c"], folder / "main.elf")


@pytest.mark.parametrize("target", ["uno", "mega", "rv32"])
def test_bytes_spans_and_stack_are_reported(target, tmp_path):
    elf = build(target, tmp_path, ECHO)
    run = run_bare(target, elf, bytes(range(255)))
    assert run.output == bytes(range(1, 256))
    assert run.spans.tolist() == [3] * 255
    assert 300 < run.stack_bytes < (400 if target == "rv32" else 320)
    assert 100 < sizes(elf).flash_bytes < 1000


def test_a_program_that_returns_ends_the_run(tmp_path):
    elf = build("uno", tmp_path, '#include "bare.h"\nint main(void) { bare_write(7); return 0; }')
    assert run_bare("uno", elf).output == b"\7"


def test_an_endless_program_is_stopped(tmp_path):
    elf = build("uno", tmp_path, "volatile char x; int main(void) { for (;;) x++; }")
    with pytest.raises(DeviceError, match="still running after 1000 cycles"):
        run_bare("uno", elf, most_cycles=1000)
