/* The board's own converter. */
#include "drivers.h"

bool analog_poll(const driver_target *target, driver_job *job)
{
    uint16_t sample = board_analog_read(target->address);
    /* The first conversion still carries some charge from the channel before. */
    if (job->step) job->value += sample;
    return job->step++ == target->samples;
}
