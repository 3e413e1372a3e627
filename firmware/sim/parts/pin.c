/* One of the board's analog pins: a small capacitor, charged through whatever is joined to it. */
#include "../parts.h"

#define PIN_COUNT 256u

/* The ATmega's sample-and-hold capacitor, and the 1.5 cycles at 125 kHz for which it samples. */
#define HOLD_FARADS 14e-12
#define SAMPLING_S 12e-6

/* No data sheet gives these: a pin with a short wire, and how it floats. */
#define PIN_FARADS 25e-12
#define LEAK_S 1.0
#define RESTING_SHARE 0.3 /* of the supply */
#define HUM_MV 100.0
#define HUM_HZ 50.03 /* the mains is never in step with the board's clock */

enum argument { LEAST_PULL_UP, TYPICAL_PULL_UP, MOST_PULL_UP, SUPPLY_MV, FLOOR_MV, CEILING_MV, READING_ENDS_PULL_UP };

/* Not the part's state, since a pin keeps its charge through a power cut. */
static struct analog_pin {
    bool pulled_up;
    double millivolts;
    uint64_t at_ns;
} pins[PIN_COUNT];

/* Lets a pin charge for `seconds`, with `farads` more than its own. False if it floats. */
static bool charge(const part *self, double seconds, double farads)
{
    struct analog_pin *pin = &pins[self->address];
    const double *given = self->arguments;
    const source pull_up = {given[SUPPLY_MV], within(given[LEAST_PULL_UP], given[TYPICAL_PULL_UP], given[MOST_PULL_UP])};
    const source joined[] = {self->inputs[0], parts_output(self->address), pin->pulled_up ? pull_up : OPEN};
    double siemens = 0, milliamperes = 0;
    for (int i = 0; i < 3; i++) {
        farads += joined[i].farads;
        if (isnan(joined[i].millivolts)) continue;
        siemens += 1 / fmax(1, joined[i].ohms);
        milliamperes += joined[i].millivolts / fmax(1, joined[i].ohms);
    }
    double settled = siemens ? milliamperes / siemens : RESTING_SHARE * given[SUPPLY_MV];
    double lag_s = siemens ? (PIN_FARADS + farads) / siemens : LEAK_S;
    pin->millivolts = settled + (pin->millivolts - settled) * exp(-seconds / lag_s);
    return siemens;
}

static void catch_up(part *self)
{
    struct analog_pin *pin = &pins[self->address];
    charge(self, 1e-9 * (cpu_ns() - pin->at_ns), 0);
    pin->at_ns = cpu_ns();
    pin->pulled_up = cpu_pin(self->address) == PULLED_UP;
}

double parts_millivolts(unsigned pin)
{
    static unsigned previous;
    bench_sensing();
    part *self = parts_find("pin", pin);
    if (!self) return 0;
    catch_up(self);
    /* The sample-and-hold capacitor brings the voltage of the pin that it was on before. */
    double share = HOLD_FARADS / (HOLD_FARADS + PIN_FARADS + parts_output(pin).farads);
    pins[pin].millivolts += share * (pins[previous].millivolts - pins[pin].millivolts);
    previous = pin;
    double hum_mv = charge(self, SAMPLING_S, HOLD_FARADS) ? 0 : HUM_MV * sin(2 * M_PI * HUM_HZ * 1e-9 * cpu_ns());
    return fmax(self->arguments[FLOOR_MV], fmin(self->arguments[CEILING_MV], pins[pin].millivolts + hum_mv));
}

bool parts_reading_ends_pull_up(unsigned pin)
{
    const part *self = parts_find("pin", pin);
    return self && self->arguments[READING_ENDS_PULL_UP];
}

CHIP_MODEL("pin", .is_analog = true, .pins_changed = catch_up)
