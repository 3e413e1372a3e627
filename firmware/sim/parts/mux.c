/* TI's CD74HC4067. With any fault, or a select line that is not driven, it gives 0 V.
 * Its arguments are the pins of S0 to S3. Its state is the selected input plus 1. */
#include "../parts.h"

static void pins_changed(part *self)
{
    int selected = 1;
    for (int bit = 0; bit < 4 && selected; bit++) {
        int level = cpu_pin(self->arguments[bit]);
        selected = level < 0 ? 0 : selected + ((level > 0) << bit);
    }
    *(int *)self->state = selected;
}

static source output(const part *self)
{
    int selected = *(int *)self->state;
    /* The common pin's own 50 pF, and at the high end a guess at long wiring. */
    double farads = within(50e-12, 50e-12, 1e-9);
    if (self->fault || !selected) return (source){0, 0, farads};
    /* The switch at 4.5 V. The data sheet gives no least. */
    source input = self->inputs[selected - 1];
    return (source){input.millivolts, input.ohms + within(70, 70, 240), farads};
}

CHIP_MODEL("mux", sizeof(int), .is_analog = true, .pins_changed = pins_changed, .output = output)
