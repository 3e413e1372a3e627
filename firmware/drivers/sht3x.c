/* Sensirion's SHT30, SHT31 and SHT35: single shots at high repeatability, with no clock stretching.
 * It gives 0.01 degC or 0.01 %RH. */
#include "drivers.h"

#define MEASUREMENT_MS 19 /* the data sheet's longest is 15.5 */

static int32_t climate[2];
static bool measured;

/* One measurement serves both channels in a sweep. */
void sht3x_start(void)
{
    measured = false;
}

/* `word` is two bytes and their CRC-8, and spans `range` from `lowest`. */
static int32_t decode(const uint8_t *word, int16_t lowest, uint16_t range)
{
    uint8_t crc = 0xFF;
    for (uint8_t bit = 0; bit < 16; bit++) {
        if (bit % 8 == 0) crc ^= word[bit / 8];
        crc = (uint8_t)(crc & 0x80 ? crc << 1 ^ 0x31 : crc << 1);
    }
    if (crc != word[2]) return SENSOR_FAILED;
    uint32_t scaled = (uint32_t)(uint16_t)((uint16_t)word[0] << 8 | word[1]) * range;
    return lowest + (int32_t)((scaled + (scaled >> 16) + 0x8000) >> 16); /* divided by 65535 */
}

bool sht3x_poll(const driver_args *args, driver_job *job)
{
    if (!measured) {
        uint8_t bytes[6] = {0x24, 0x00};
        climate[0] = climate[1] = SENSOR_FAILED;
        if (!job->step) {
            job->step = 1;
            if (board_i2c_write(args->address, bytes, 2)) return false;
        } else if (job->elapsed_ms < MEASUREMENT_MS) {
            return false;
        } else if (board_i2c_read(args->address, bytes, sizeof bytes)) {
            climate[0] = decode(bytes, -4500, 17500);
            climate[1] = decode(bytes + 3, 0, 10000);
        }
        measured = true;
    }
    return driver_finish(job, climate[args->input]);
}
