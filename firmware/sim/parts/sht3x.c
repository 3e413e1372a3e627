/* Sensirion's SHT3x, with its single shots that do not stretch the clock.
 * STALLED never finishes one; GARBLED flips a bit of each word. */
#include "../parts.h"

struct state {
    uint64_t ready_ns;
    uint8_t bytes[6];
    bool busy;
};

static void put_word(uint8_t *bytes, double share)
{
    uint32_t word = lround(65535 * fmax(0, fmin(1, share))), remainder = (word ^ 0xFF00) << 8;
    for (int bit = 23; bit >= 8; bit--) {
        if (remainder >> bit & 1) remainder ^= 0x131u << (bit - 8);
    }
    bytes[0] = word >> 8;
    bytes[1] = word;
    bytes[2] = remainder;
}

/* It does not acknowledge its address while it measures, and each result can be read only once. */
static bool start(part *self, bool reading)
{
    struct state *state = self->state;
    if (state->busy && (self->fault == STALLED || cpu_ns() < state->ready_ns)) return false;
    if (!reading) return true;
    bool has_result = state->busy;
    state->busy = false;
    return has_result;
}

static bool write_byte(part *self, unsigned position, uint8_t byte)
{
    struct state *state = self->state;
    if (position == 0) return byte == 0x24;
    /* At each repeatability. The data sheet gives no least. */
    uint64_t duration_ns = 1e6 * (byte == 0x00   ? within(12.5, 12.5, 15.5)
                                  : byte == 0x0B ? within(4.5, 4.5, 6.5)
                                  : byte == 0x16 ? within(2.5, 2.5, 4.5)
                                                 : 0);
    if (position > 1 || !duration_ns) return false;
    put_word(state->bytes, (self->inputs[0].millivolts + 45) / 175);
    put_word(state->bytes + 3, self->inputs[1].millivolts / 100);
    state->ready_ns = cpu_ns() + duration_ns;
    return state->busy = true;
}

static uint8_t read_byte(part *self, unsigned position)
{
    struct state *state = self->state;
    return position < 6 ? state->bytes[position] ^ (self->fault == GARBLED && position % 3 == 1) : 0xFF;
}

CHIP_MODEL("sht3x", sizeof(struct state), .start = start, .write = write_byte, .read = read_byte)
