/* Aosong's DHT22. It ignores a start that is under 1 ms long, or comes within 2 s of the last.
 * STALLED stops halfway; GARBLED flips a bit; HOLDS_BUS keeps the line low.
 * At the low end of its tolerance it is one of the parts that send temperatures in two's complement. */
#include "../parts.h"

#define US 1000u

/* In microseconds. The typical ones are an AM2302's in sigrok's captures. The ends are the data sheet's, or
 * where the captures of the AM2301 to AM2322 go beyond it, theirs. */
#define WAIT_US within(20, 44, 200)
#define ANSWER_LOW_US within(58, 62, 85)
#define ANSWER_HIGH_US within(75, 81, 85)
#define BIT_LOW_US within(48, 54, 61)
#define BYTE_LOW_US within(48, 67, 68) /* in place of that, between bytes */
#define ZERO_US within(22, 26, 30)
#define ONE_US within(68, 73, 75)
#define END_US within(45, 47, 63)

struct state {
    uint64_t began_ns, ready_ns; /* when the host pulled the line low, and when a valid start ended */
    uint8_t bytes[5];
    bool busy;
};

static void pins_changed(part *self)
{
    struct state *state = self->state;
    bool low = cpu_pin(self->address) == 0;
    uint64_t now = cpu_ns();
    if (low == state->busy) return;
    state->busy = low;
    if (low) {
        state->began_ns = now;
        bench_sensing();
        return;
    }
    if (now - state->began_ns < 1000 * US) return;
    if (state->ready_ns && now - state->ready_ns < 1990000ull * US) return;
    unsigned humidity = lround(10 * self->inputs[1].millivolts);
    long tenths = lround(10 * self->inputs[0].millivolts);
    unsigned temperature = tenths >= 0 || tolerance < 0 ? tenths : 0x8000 - tenths;
    uint8_t *bytes = state->bytes;
    bytes[0] = humidity >> 8, bytes[1] = humidity, bytes[2] = temperature >> 8, bytes[3] = temperature;
    bytes[4] = bytes[0] + bytes[1] + bytes[2] + bytes[3];
    bytes[1] ^= self->fault == GARBLED;
    state->ready_ns = now;
}

static bool pulls_low(const part *self)
{
    struct state *state = self->state;
    if (self->fault == HOLDS_BUS) return true;
    if (self->fault == ABSENT || !state->ready_ns) return false;
    double us = (double)(cpu_ns() - state->ready_ns) / US - WAIT_US;
    if (us < ANSWER_LOW_US + ANSWER_HIGH_US) return us >= 0 && us < ANSWER_LOW_US;
    us -= ANSWER_LOW_US + ANSWER_HIGH_US;
    for (int bit = 0; bit < (self->fault == STALLED ? 20 : 40); bit++) {
        double low_us = bit && bit % 8 == 0 ? BYTE_LOW_US : BIT_LOW_US;
        double length_us = low_us + (state->bytes[bit / 8] >> (7 - bit % 8) & 1 ? ONE_US : ZERO_US);
        if (us < length_us) return us < low_us;
        us -= length_us;
    }
    return us < END_US;
}

CHIP_MODEL("dht22", sizeof(struct state), .pins_changed = pins_changed, .pulls_low = pulls_low)
