/* A driver reads one channel in short slices, so that the main loop never waits for a part. */
#pragma once

#include "board.h"
#include "board_pins.h"
#include "sensors.h"

typedef struct {
    uint8_t address; /* a pin, an I2C address, or the number of a custom sensor */
    uint8_t input;   /* of the part; for a digital sensor, the number of the quantity */
    uint8_t samples;
} driver_args;

/* All zero at the first slice. */
typedef struct {
    uint8_t step;
    uint16_t elapsed_ms; /* since the first slice; up to 2 too many, as an AVR's clock skips */
    int32_t value;
} driver_job;

/* The driver NAME.c defines NAME_poll, of this type. It returns true when job->value is final, which it is by a
 * deadline: a reading, or SENSOR_FAILED. If its part lists those hooks, it also defines `void NAME_begin(void)`,
 * which is called at reset, and `void NAME_start(void)`, which is called before each sweep. */
typedef bool driver_poll(const driver_args *args, driver_job *job);

static inline bool driver_finish(driver_job *job, int32_t value)
{
    job->value = value;
    return true;
}
