/* Models of the chips, each from its data sheet. */
#ifndef FUZZYNOSE_PARTS_H
#define FUZZYNOSE_PARTS_H

#include "bench.h"

/* In the order of fuzzynose.sim.parts.Fault. */
enum fault { SOUND, ABSENT, STALLED, GARBLED, HOLDS_BUS };

typedef struct part part;
struct part {
    enum fault fault;
    double inputs[16]; /* millivolts; or degC and %RH */
    unsigned pins[5];  /* a multiplexer's signal and S0 to S3, or a DHT22's data */

    /* For a part on I2C. `position` counts the bytes since the start. */
    bool (*start)(part *self, bool reading);
    bool (*write)(part *self, unsigned position, uint8_t byte);
    uint8_t (*read)(part *self, unsigned position);

    struct {
        uint64_t began_ns, ready_ns;
        uint16_t config, result, coming;
        uint8_t pointer, bytes[6];
        bool busy;
    } state; /* all zero at power-on */
};

void ads1115_fit(part *self);
void sht3x_fit(part *self);

void dht22_notice(part *self);
bool dht22_pulls_low(const part *self);

void mux_notice(part *self);
double mux_millivolts(const part *self);

#endif
