/* Aosong's DHT22. It ignores a start that is under 1 ms long, or comes within 2 s of the last.
 * STALLED stops halfway; GARBLED flips a bit; HOLDS_BUS keeps the line low. */
#include <math.h>

#include "parts.h"

#define US 1000u

/* state.began_ns is when the host pulled the line low, and state.ready_ns when it let go and was heard. */
void dht22_notice(part *self)
{
    bool low = cpu_pin(self->pins[0]) == 0;
    uint64_t now = cpu_ns();
    if (low == self->state.busy) return;
    self->state.busy = low;
    if (low) {
        self->state.began_ns = now;
        bench_sensing();
        return;
    }
    if (now - self->state.began_ns < 1000 * US) return;
    if (self->state.ready_ns && now - self->state.ready_ns < 1990000ull * US) return;
    unsigned humidity = lround(10 * self->inputs[1]);
    unsigned temperature = lround(10 * fabs(self->inputs[0])) | (self->inputs[0] < 0) << 15;
    uint8_t *bytes = self->state.bytes;
    bytes[0] = humidity >> 8, bytes[1] = humidity, bytes[2] = temperature >> 8, bytes[3] = temperature;
    bytes[4] = bytes[0] + bytes[1] + bytes[2] + bytes[3];
    bytes[1] ^= self->fault == GARBLED;
    self->state.ready_ns = now;
}

bool dht22_pulls_low(const part *self)
{
    if (self->fault == HOLDS_BUS) return true;
    if (self->fault == ABSENT || !self->state.ready_ns) return false;
    int64_t us = (cpu_ns() - self->state.ready_ns) / US;
    if (us < 30 + 80 + 80) return us >= 30 && us < 30 + 80;
    us -= 30 + 80 + 80;
    for (int bit = 0; bit < (self->fault == STALLED ? 20 : 40); bit++) {
        int length = 50 + (self->state.bytes[bit / 8] >> (7 - bit % 8) & 1 ? 70 : 27);
        if (us < length) break;
        us -= length;
    }
    return us < 50;
}
