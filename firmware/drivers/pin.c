/* The board's own converter. It gives the sum of the samples. */
#include "drivers.h"

bool pin_poll(const driver_args *args, driver_job *job)
{
    uint16_t sample = board_analog_read(args->address);
    /* The first conversion still carries some charge from the channel before. */
    if (job->step) job->value += sample;
    return job->step++ == args->samples;
}
