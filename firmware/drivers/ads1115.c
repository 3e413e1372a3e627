/* TI's ADS1115: one single-ended conversion at 128 a second, on the 6.144 V range. */
#include "drivers.h"

enum { POINT_AT_CONVERSION, POINT_AT_CONFIG };
enum { START = 0x80, AGAINST_GROUND = 0x40, SINGLE_SHOT = 0x01 }; /* START reads as 1 when it is done */
enum { RATE_128 = 0x80, NO_COMPARATOR = 0x03 };

#define CONVERSION_MS 8
#define DEADLINE_MS 20

bool ads1115_poll(const driver_target *target, driver_job *job)
{
    const uint8_t config[] = {POINT_AT_CONFIG, (uint8_t)(START | AGAINST_GROUND | target->input << 4 | SINGLE_SHOT),
                              RATE_128 | NO_COMPARATOR};
    uint8_t reply[2];
    if (!job->step) {
        job->step = 1;
        return !board_i2c_write(target->address, config, sizeof config) && driver_finish(job, SENSOR_FAILED);
    }
    if (job->elapsed_ms < CONVERSION_MS) return false;
    if (!board_i2c_read(target->address, reply, 2)) return driver_finish(job, SENSOR_FAILED);
    /* Still converting, or reset since we configured it. */
    if (reply[0] != config[1] || reply[1] != config[2]) {
        return job->elapsed_ms > DEADLINE_MS && driver_finish(job, SENSOR_FAILED);
    }
    reply[0] = POINT_AT_CONVERSION;
    bool read = board_i2c_write(target->address, reply, 1) && board_i2c_read(target->address, reply, 2);
    /* A sensor never gives less than 0 V. An open input does, and a bus that floats reads -1. */
    return driver_finish(job, read && reply[0] < 0x80 ? reply[0] << 8 | reply[1] : SENSOR_FAILED);
}
