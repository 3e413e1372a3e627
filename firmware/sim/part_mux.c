/* A CD74HC4067, whose output settles through the sensor's resistance and the wiring's capacitance.
 * With any fault, or a select line that floats, it gives 0 V. */
#include <math.h>

#include "parts.h"

#define SETTLING_NS 100000.0 /* 100 kohm and 1 nF */

/* state.pointer is the selected input plus 1, and state.result the millivolts from which it is settling. */
void mux_notice(part *self)
{
    int selected = 1;
    for (int bit = 0; bit < 4 && selected; bit++) {
        int level = cpu_pin(self->pins[1 + bit]);
        selected = level == FLOATING ? 0 : selected + ((level > 0) << bit);
    }
    if (selected == self->state.pointer) return;
    self->state.result = fmax(0, mux_millivolts(self));
    self->state.pointer = selected;
    self->state.began_ns = cpu_ns();
}

double mux_millivolts(const part *self)
{
    if (self->fault || !self->state.pointer) return 0;
    double settled = self->inputs[self->state.pointer - 1];
    return settled + (self->state.result - settled) * exp((cpu_ns() - self->state.began_ns) / -SETTLING_NS);
}
