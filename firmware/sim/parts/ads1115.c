/* TI's ADS1115 in single-shot mode, whose data rates are within 10%.
 * STALLED never finishes a conversion; GARBLED reads as all ones. */
#include "../parts.h"

#define RESET_CONFIG 0x0583u /* state->config is kept relative to this, and without the OS bit */
#define OS 0x8000u

/* The data sheet's typical input impedances on each range: to 0.7 V, and to the other input. */
#define COMMON_MV 700
static const double common_ohms[] = {10e6, 6e6, 6e6, 3e6, 100e6, 100e6, 100e6, 100e6};
static const double differential_ohms[] = {22e6, 15e6, 4.9e6, 2.4e6, 710e3, 710e3, 710e3, 710e3};

struct state {
    uint64_t ready_ns;
    uint16_t config, result, coming;
    uint8_t pointer, high_byte;
    bool busy;
};

/* What an input that is measured against ground looks like from outside. */
static source input_circuit(unsigned range)
{
    double share = differential_ohms[range] / (differential_ohms[range] + common_ohms[range]);
    return (source){COMMON_MV * share, common_ohms[range] * share};
}

/* The bench gives the voltage on the widest range. Another range loads the source differently. */
static double input_mv(const part *self, unsigned input, unsigned range)
{
    const source widest = input_circuit(0), load = input_circuit(range);
    double given_mv = self->inputs[input].millivolts, ohms = self->inputs[input].ohms;
    if (isnan(given_mv)) return load.millivolts;
    double unloaded_mv = given_mv + (given_mv - widest.millivolts) * ohms / widest.ohms;
    return (unloaded_mv * load.ohms + load.millivolts * ohms) / (load.ohms + ohms);
}

static void begin_conversion(part *self, uint16_t config)
{
    struct state *state = self->state;
    static const double full_scales_mv[] = {6144, 4096, 2048, 1024, 512, 256, 256, 256};
    static const unsigned rates[] = {8, 16, 32, 64, 128, 250, 475, 860};
    static const unsigned pairs[][2] = {{0, 1}, {0, 3}, {1, 3}, {2, 3}};
    unsigned mux = config >> 12 & 7, range = config >> 9 & 7;
    double millivolts = mux >= 4 ? input_mv(self, mux - 4, range)
                                 : input_mv(self, pairs[mux][0], range) - input_mv(self, pairs[mux][1], range);
    double code = round(32768 * millivolts / full_scales_mv[range]);
    state->coming = (uint16_t)(int16_t)fmax(-32768, fmin(32767, code));
    state->ready_ns = cpu_ns() + (uint64_t)(1e9 / within(1.1, 1, 0.9) / rates[config >> 5 & 7]);
    state->busy = true;
}

static bool start(part *self, bool reading)
{
    struct state *state = self->state;
    if (state->busy && self->fault != STALLED && cpu_ns() >= state->ready_ns) {
        state->result = state->coming;
        state->busy = false;
    }
    return true;
}

static bool write_byte(part *self, unsigned position, uint8_t byte)
{
    struct state *state = self->state;
    if (position == 0) state->pointer = byte & 3;
    if (position == 1) state->high_byte = byte;
    if (position == 2 && state->pointer == 1) {
        uint16_t config = state->high_byte << 8 | byte;
        state->config = (config & ~OS) ^ RESET_CONFIG;
        if (config & OS && !state->busy) begin_conversion(self, config);
    }
    return true;
}

static uint8_t read_byte(part *self, unsigned position)
{
    struct state *state = self->state;
    const uint16_t config = (state->config ^ RESET_CONFIG) | (state->busy ? 0 : OS);
    const uint16_t registers[] = {state->result, config, 0x8000, 0x7FFF};
    return self->fault == GARBLED ? 0xFF : registers[state->pointer] >> (position % 2 ? 0 : 8);
}

CHIP_MODEL("ads1115", sizeof(struct state), .is_analog = true, .start = start, .write = write_byte, .read = read_byte)
