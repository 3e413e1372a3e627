/* TI's ADS1115 in single-shot mode, with its oscillator at the slow end of its 10% tolerance.
 * STALLED never finishes a conversion; GARBLED reads as all ones. */
#include <math.h>

#include "parts.h"

#define RESET_CONFIG 0x0583u /* state.config is kept relative to this, and without the OS bit */
#define OS 0x8000u

static void begin_conversion(part *self, uint16_t config)
{
    static const double full_scales_mv[] = {6144, 4096, 2048, 1024, 512, 256, 256, 256};
    static const unsigned rates[] = {8, 16, 32, 64, 128, 250, 475, 860};
    static const unsigned pairs[][2] = {{0, 1}, {0, 3}, {1, 3}, {2, 3}};
    unsigned mux = config >> 12 & 7;
    double input_mv = mux >= 4 ? self->inputs[mux - 4] : self->inputs[pairs[mux][0]] - self->inputs[pairs[mux][1]];
    double code = round(32768 * input_mv / full_scales_mv[config >> 9 & 7]);
    self->state.coming = (uint16_t)(int16_t)fmax(-32768, fmin(32767, code));
    self->state.ready_ns = cpu_ns() + 1100000000ull / rates[config >> 5 & 7];
    self->state.busy = true;
}

static bool start(part *self, bool reading)
{
    (void)reading;
    if (self->state.busy && self->fault != STALLED && cpu_ns() >= self->state.ready_ns) {
        self->state.result = self->state.coming;
        self->state.busy = false;
    }
    return true;
}

static bool take(part *self, unsigned position, uint8_t byte)
{
    if (position == 0) self->state.pointer = byte & 3;
    if (position == 1) self->state.bytes[0] = byte;
    if (position == 2 && self->state.pointer == 1) {
        uint16_t config = self->state.bytes[0] << 8 | byte;
        self->state.config = (config & ~OS) ^ RESET_CONFIG;
        if (config & OS && !self->state.busy) begin_conversion(self, config);
    }
    return true;
}

static uint8_t give(part *self, unsigned position)
{
    const uint16_t config = (self->state.config ^ RESET_CONFIG) | (self->state.busy ? 0 : OS);
    const uint16_t registers[] = {self->state.result, config, 0x8000, 0x7FFF};
    return self->fault == GARBLED ? 0xFF : registers[self->state.pointer] >> (position % 2 ? 0 : 8);
}

void ads1115_fit(part *self)
{
    self->start = start;
    self->write = take;
    self->read = give;
}
