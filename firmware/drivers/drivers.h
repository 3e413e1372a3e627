/* A driver reads one channel in short slices, so that the main loop never waits for a part. */
#ifndef FUZZYNOSE_DRIVERS_H
#define FUZZYNOSE_DRIVERS_H

#include "board.h"
#include "board_pins.h"
#include "sensors.h"

typedef struct {
    uint8_t address; /* a pin, an I2C address, or the number of a custom sensor */
    uint8_t input;   /* of the part; for a climate sensor, 0 is temperature and 1 humidity */
    uint8_t samples;
} driver_target;

/* All zero at the first slice. */
typedef struct {
    uint8_t step;
    uint16_t elapsed_ms; /* since the first slice; up to 2 too many, as an AVR's clock skips */
    int32_t value;
} driver_job;

/* Each returns true when job->value is final, which it is by a deadline: SENSOR_FAILED, or else... */
bool analog_poll(const driver_target *target, driver_job *job);  /* the sum of the samples */
bool mux_poll(const driver_target *target, driver_job *job);     /* the same */
bool ads1115_poll(const driver_target *target, driver_job *job); /* steps of 0.1875 mV */
bool sht3x_poll(const driver_target *target, driver_job *job);   /* 0.01 degC or 0.01 %RH */
bool dht22_poll(const driver_target *target, driver_job *job);   /* the same */

/* One measurement serves both of an SHT3x's channels until this is called. */
void sht3x_forget(void);

static inline bool driver_finish(driver_job *job, int32_t value)
{
    job->value = value;
    return true;
}

#endif
