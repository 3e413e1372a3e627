"""The firmware's integer conversions against floating point, on the host and on an AVR."""

import subprocess

import numpy as np
import pytest

from fuzzynose.codegen import integers
from fuzzynose.codegen.integers import Scale
from fuzzynose.project.plan import plan_firmware
from fuzzynose.project.sources import MODEL, NOSE, write_project
from fuzzynose.sim.bare import compile_bare, run_bare
from tests.support.c import SANITISERS, WARNINGS
from tests.support.rigs import DIVIDED, channel, rig_of, threshold_program

FAILED = -(2**31)

# For each int32 that it reads, it writes each channel's conversion and then each input's reading.
MAIN = """
#include "sensors.c"
#ifdef __AVR__
#include "bare.h"
#else
#include <stdio.h>
#include <stdlib.h>
#define bare_write putchar
static uint8_t bare_read(void) { int byte = getchar(); if (byte == EOF) exit(0); return (uint8_t)byte; }
#endif
static void put(int32_t value) {
    for (int i = 0; i < 32; i += 8) bare_write((uint8_t)((uint32_t)value >> i));
}
int main(void) {
    for (;;) {
        uint32_t given = 0;
        int32_t values[RIG_CHANNEL_COUNT];
        int16_t reading[RIG_INPUT_COUNT];
        for (int i = 0; i < 32; i += 8) given |= (uint32_t)bare_read() << i;
        for (int i = 0; i < RIG_CHANNEL_COUNT; i++) {
            channel now;
            copy_from_flash(&now, &channels[i], sizeof now);
            values[i] = (int32_t)given;
            put(convert(&now.how, values[i]));
        }
        sensors_to_reading(values, reading);
        for (int i = 0; i < RIG_INPUT_COUNT; i++) put(reading[i]);
    }
}
"""


@pytest.fixture(params=["host", "uno"])
def run(request, tmp_path):
    def run(rig, program, given):
        write_project(plan_firmware(rig.hardware, program, rig), tmp_path)
        (tmp_path / "main.c").write_text(MAIN)
        sources, given = [tmp_path / "main.c", tmp_path / NOSE / "convert.c"], np.asarray(given, "<i4")
        sources += (tmp_path / MODEL).glob("*.c") if program.has_log_inputs else []
        flags = [
            "-std=c99",
            "-Os",
            *WARNINGS,
            f"-I{tmp_path / NOSE}",
            f"-I{tmp_path / MODEL}",
            "-ffunction-sections",
            "-Wl,--gc-sections",
        ]
        if request.param == "uno":
            output = run_bare(
                "uno", compile_bare("uno", sources, tmp_path / "a", flags), given.tobytes()
            ).output
        else:
            subprocess.run(["gcc", *flags, *SANITISERS, *sources, "-o", tmp_path / "a"], check=True)
            output = subprocess.check_output([tmp_path / "a"], input=given.tobytes())
        return np.frombuffer(output, "<i4").reshape(len(given), -1).T

    return run


def test_each_measure_follows_the_circuit(run):
    other_rig = "counts of 4.8828125 mV on 4700 ohm at 3.3 V"
    measures = ("counts", "millivolts", "resistance", "log-ratio", other_rig)
    rig = rig_of(
        *(channel(f"s{i}", f"A{i}", measure, **DIVIDED) for i, measure in enumerate(measures)),
        channel("gas", "custom", "log-ratio", unit="ohm", decimals=1),
    )
    sums = np.arange(16, 16 * 510, 7)
    counts, millivolts, ohms, logs, reloaded, custom, _ = run(
        rig, threshold_program(-1.0, 0.0, "ln(Rs/R0)"), sums
    )
    output_mv = 2 * sums / 16 * 5000 / 1024
    true_ohms = 20_000 / 3 * (5000 - output_mv) / output_mv
    assert counts.tolist() == np.rint(sums / 16).tolist()
    assert millivolts == pytest.approx(10 * output_mv, abs=0.501)
    assert ohms == pytest.approx(true_ohms, rel=2e-4, abs=1)
    assert logs == pytest.approx(1000 * np.log(true_ohms), abs=0.6)
    assert reloaded == pytest.approx(3300 * 4700 / (4700 + true_ohms) / 4.8828125, abs=0.52)
    assert custom == pytest.approx(1000 * np.log(sums / 10), abs=0.6)


def test_readings_are_those_that_python_encodes(run):
    scales = [
        Scale(),
        Scale(per_unit=0.5, offset=3),
        Scale(per_unit=0.125, offset=40_001),
        Scale(per_unit=20, offset=-7),
    ]
    names = tuple(f"s{i}" for i in range(len(scales) + 1))
    program = threshold_program(20_000, 30_000, "ohm", names)
    updates = [
        *({"scale": scale} for scale in scales),
        {"unit": "kohm", "scale": Scale(per_unit=1000, offset=25)},
    ]
    inputs = tuple(
        each.model_copy(update=update) for each, update in zip(program.inputs, updates, strict=True)
    )
    program = program.model_copy(update={"inputs": inputs})
    rig = rig_of(*(channel(name, "custom", unit="ohm") for name in names))
    rng = np.random.default_rng(0)
    ends = [
        end + step for end in (0, 1631, -1645, 32767, -32767, 57767, 65537, 302_137) for step in range(-9, 10)
    ]
    values = np.array([FAILED, FAILED + 1, 2**31 - 1, *ends, *rng.integers(-400_000, 400_000, 500)])
    readings = run(rig, program, values)[len(names) :]
    expected = program.encode(values[:, None] / [1, 1, 1, 1, 1000])
    expected[values == FAILED] = integers.FAILED
    assert readings.T.tolist() == expected.tolist()


def test_logarithmic_readings_are_those_that_python_encodes(run):
    updates = [
        {"scale": Scale(logarithmic=True)},
        {"scale": Scale(per_unit=100, logarithmic=True)},
        {"unit": "kohm", "scale": Scale(per_unit=1000, logarithmic=True)},
        {"scale": Scale(per_unit=0.5)},
    ]
    names = tuple(f"s{i}" for i in range(len(updates)))
    program = threshold_program(20_000, 30_000, "ohm", names)
    inputs = tuple(
        each.model_copy(update=update) for each, update in zip(program.inputs, updates, strict=True)
    )
    program = program.model_copy(update={"inputs": inputs})
    rig = rig_of(*(channel(name, "custom", unit="ohm") for name in names))
    ends = [FAILED, FAILED + 1, -1, 0, 21_474_836, 21_474_837, 2**31 - 2, 2**31 - 1]
    values = np.array([*ends, *np.geomspace(1, 2e9, 500).astype(int)])
    expected = program.encode(values[:, None] / [1, 1, 1000, 1])
    expected[values == FAILED] = integers.FAILED
    assert run(rig, program, values)[len(names) :].T.tolist() == expected.tolist()
