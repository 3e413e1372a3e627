/* The interface of a chip model. Each file in parts/ holds one, written from its data sheet. */
#pragma once

#include <math.h>
#include <stddef.h>

#include "bench.h"

/* In the order of fuzzynose.sim.parts.Fault. */
enum fault { NO_FAULT, ABSENT, STALLED, GARBLED, HOLDS_BUS };

extern int tolerance; /* fuzzynose.sim.parts.Tolerance */

/* A data sheet's figure, at the end of its tolerance that the bench is set to. */
double within(double least, double typical, double most);

/* A voltage behind a resistance. */
typedef struct {
    double millivolts, ohms;
    double farads; /* the capacitance that it adds to a pin */
} source;

#define OPEN ((source){NAN, INFINITY, 0})

#define INPUT_COUNT 16u

/* One chip on the bench. */
typedef struct {
    const struct model *model;
    unsigned address;    /* as its driver has it: on I2C, or a pin */
    double arguments[8]; /* those after the address, from its Python module's simulated_chips() */
    enum fault fault;
    source inputs[INPUT_COUNT]; /* NAN if open; a digital sensor has its quantities in place of millivolts */
    void *state;                /* the model's own; all zero at power-on, and when a fault is set */
} part;

/* A model leaves out the functions that it does not need. */
typedef struct model {
    const char *name;
    size_t state_bytes;
    bool is_analog; /* its inputs start open, not at zero */

    /* On I2C. `position` counts the bytes since the start. */
    bool (*start)(part *self, bool reading);
    bool (*write)(part *self, unsigned position, uint8_t byte);
    uint8_t (*read)(part *self, unsigned position);

    /* On the pin that is its address. */
    void (*pins_changed)(part *self);
    bool (*pulls_low)(const part *self);
    source (*output)(const part *self);
} model;

void parts_add_model(const model *added);
part *parts_find(const char *name, unsigned address); /* NULL if none is fitted */
source parts_output(unsigned pin); /* what a chip joins to this analog pin of the board */

/* A model's file ends with this, which makes it known to the bench before main() runs. */
#define CHIP_MODEL(...)                      \
    static const model chip = {__VA_ARGS__}; \
    __attribute__((constructor)) static void add_model(void) { parts_add_model(&chip); }
