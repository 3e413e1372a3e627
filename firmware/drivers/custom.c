/* The user's own sensors. */
#include "custom_sensors.h"
#include "drivers.h"

void custom_begin(void)
{
    custom_sensors_begin();
}

bool custom_poll(const driver_args *args, driver_job *job)
{
    return driver_finish(job, custom_sensor_read(args->address));
}
