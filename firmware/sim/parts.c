/* The wiring: which part is where, and the I2C bus between them. */
#include "parts.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MOST 128 /* models, and parts */
#define EACH_PART(each) for (part *each = parts; each < parts + part_count; each++)

int tolerance;

static const model *models[MOST];
static part parts[MOST], *addressed;
static unsigned model_count, part_count, position;

double within(double least, double typical, double most)
{
    return tolerance < 0 ? least : tolerance > 0 ? most : typical;
}

void parts_add_model(const model *added)
{
    models[model_count++] = added;
}

part *parts_find(const char *name, unsigned address)
{
    EACH_PART(each) if (each->address == address && !strcmp(each->model->name, name)) return each;
    return NULL;
}

static bool fit(const char *name, unsigned address, char *arguments)
{
    part *self = &parts[part_count];
    for (unsigned i = 0; i < model_count; i++) {
        if (!strcmp(models[i]->name, name)) self->model = models[i];
    }
    if (!self->model) return false;
    self->address = address;
    self->state = calloc(1, self->model->state_bytes + 1);
    for (unsigned i = 0; i < 8; i++) self->arguments[i] = strtod(arguments, &arguments);
    for (unsigned i = 0; i < INPUT_COUNT && self->model->is_analog; i++) self->inputs[i] = OPEN;
    return ++part_count < MOST;
}

/* `tolerance END`; or a verb, a model's name and an address, followed by that verb's numbers. */
bool parts_obey(const char *command)
{
    char verb[8], name[32];
    unsigned address, number;
    int length;
    source given = {0};
    if (sscanf(command, "tolerance %d", &tolerance) == 1) return true;
    if (sscanf(command, "%7s %31s %u%n", verb, name, &address, &length) != 3) return false;
    if (!strcmp(verb, "fit")) return fit(name, address, (char *)command + length);
    part *self = parts_find(name, address);
    int count = self ? sscanf(command + length, "%u %lf %lf", &number, &given.millivolts, &given.ohms) : 0;
    if (!strcmp(verb, "set") && count == 3) {
        self->inputs[number % INPUT_COUNT] = given;
    } else if (!strcmp(verb, "fault") && count == 1) {
        self->fault = number;
        memset(self->state, 0, self->model->state_bytes);
    } else {
        return false;
    }
    return true;
}

void parts_power_on(void)
{
    EACH_PART(each) memset(each->state, 0, each->model->state_bytes);
}

/* The pins were fitted first, so they finish charging from a multiplexer's old input before it switches. */
void parts_pins_changed(void)
{
    EACH_PART(each) if (each->model->pins_changed) each->model->pins_changed(each);
}

bool parts_pull_low(unsigned pin)
{
    EACH_PART(each) if (each->address == pin && each->model->pulls_low) return each->model->pulls_low(each);
    return false;
}

source parts_output(unsigned pin)
{
    EACH_PART(each) if (each->address == pin && each->model->output) return each->model->output(each);
    return OPEN;
}

bool i2c_is_held(void)
{
    EACH_PART(each) if (each->model->start && each->fault == HOLDS_BUS) return true;
    return false;
}

bool i2c_start(uint8_t header)
{
    bench_sensing();
    position = 0;
    addressed = NULL;
    EACH_PART(each) {
        bool listens = each->address == header >> 1 && each->model->start && each->fault != ABSENT;
        if (listens && each->model->start(each, header & 1)) addressed = each;
    }
    return addressed;
}

bool i2c_write(uint8_t byte)
{
    return addressed && addressed->model->write(addressed, position++, byte);
}

uint8_t i2c_read(void)
{
    return addressed ? addressed->model->read(addressed, position++) : 0xFF;
}
