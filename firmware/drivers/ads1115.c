/* TI's ADS1115: a single-ended conversion in steps of 0.1875 mV (the 6.144 V range), and a check that the input is driven.
 *
 * The chip's own input impedances hold an open input at 0.48 V on that range, and at 5 mV on the 0.512 V
 * range. So a quick conversion there, with twelve times the gain, gives a larger code only for a driven input. */
#include "drivers.h"

enum { POINT_AT_CONVERSION, POINT_AT_CONFIG };
enum { START = 0x80, AGAINST_GROUND = 0x40, RANGE_512_MV = 0x08, SINGLE_SHOT = 0x01 }; /* START reads 1 when done */
enum { RATE_250 = 0xA0, RATE_860 = 0xE0, NO_COMPARATOR = 0x03 };
enum { MEASURING = 1, CHECKING = 2 }; /* job->step */

#define CONVERSION_MS 4
#define DEADLINE_MS 20
#define LEAST_CHECKED 128 /* 24 mV; nearer to 0 V, offset and noise could decide the check */

static void configure(uint8_t config[3], uint8_t input, uint8_t step)
{
    config[0] = POINT_AT_CONFIG;
    config[1] = (uint8_t)(START | AGAINST_GROUND | input << 4 | (step == CHECKING ? RANGE_512_MV : 0) | SINGLE_SHOT);
    config[2] = (step == CHECKING ? RATE_860 : RATE_250) | NO_COMPARATOR;
}

bool ads1115_poll(const driver_args *args, driver_job *job)
{
    uint8_t config[3], reply[2];
    if (job->step) {
        if (job->elapsed_ms < CONVERSION_MS) return false;
        if (!board_i2c_read(args->address, reply, 2)) return driver_finish(job, SENSOR_FAILED);
        /* Still converting, or reset since we configured it. */
        configure(config, args->input, job->step);
        if (reply[0] != config[1] || reply[1] != config[2]) {
            return job->elapsed_ms > DEADLINE_MS && driver_finish(job, SENSOR_FAILED);
        }
        reply[0] = POINT_AT_CONVERSION;
        bool read = board_i2c_write(args->address, reply, 1) && board_i2c_read(args->address, reply, 2);
        /* A sensor never gives less than 0 V, and a bus that floats reads -1. */
        if (!read || reply[0] >= 0x80) return driver_finish(job, SENSOR_FAILED);
        int16_t code = (int16_t)(reply[0] << 8 | reply[1]);
        if (job->step == CHECKING) return code > (int16_t)job->value || driver_finish(job, SENSOR_FAILED);
        job->value = code;
        if (code < LEAST_CHECKED) return true;
    }
    configure(config, args->input, ++job->step);
    return !board_i2c_write(args->address, config, sizeof config) && driver_finish(job, SENSOR_FAILED);
}
