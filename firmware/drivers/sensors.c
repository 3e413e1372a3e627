/* Sweeps the channels of rig_tables.h, one after another. */
#include "convert.h"
#include "drivers.h"
#include "nose_port.h"

#if RIG_HEATER_SLOTS
#include "heater.h"
#endif
#if RIG_HAS_CUSTOM
#include "custom_sensors.h"
#endif

enum source { SOURCE_PIN, SOURCE_MUX, SOURCE_ADS1115, SOURCE_SHT3X, SOURCE_DHT22, SOURCE_CUSTOM };

typedef struct {
    uint8_t source;
    driver_target target;
    uint8_t heater_slot; /* counted from 1; 0 if its heater is steady */
    conversion how;
} channel;

/* The model's integer is ((value - first) * times + plus) / over + base, with the value kept to first..last. */
typedef struct {
    uint8_t channel;
    int16_t base;
    int32_t first, last;
    uint32_t times, plus, over;
} input;

#include "rig_tables.h"

/* board_kept holds the heaters' time so far, and that under this mask to tell it from noise. */
#define KEPT_MASK 0xA5F00F5Aul

static uint8_t next = RIG_CHANNEL_COUNT;
static driver_job job;
static uint16_t job_began_ms;
static bool job_begun;
static uint32_t polled_ms;

static void copy_from_flash(void *to, const void *from, uint8_t size)
{
    while (size--) ((uint8_t *)to)[size] = NOSE_READ((const uint8_t *)from + size);
}

static bool heated(void)
{
    return board_kept[0] + 1 > RIG_WARM_UP_MS;
}

static void count_heater_time(void)
{
    uint32_t now = board_millis();
    if (!heated()) board_kept[0] += now - polled_ms;
    board_kept[1] = board_kept[0] ^ KEPT_MASK;
    polled_ms = now;
}

void sensors_begin(void)
{
    sensors_purge(false);
    if (board_kept[1] != (board_kept[0] ^ KEPT_MASK)) board_kept[0] = 0;
    polled_ms = board_millis();
#if RIG_HEATER_SLOTS
    heater_begin();
#endif
#if RIG_HAS_CUSTOM
    custom_sensors_begin();
#endif
}

bool sensors_warm(void)
{
#if RIG_HEATER_SLOTS
    if (!heater_has_cycled()) return false;
#endif
    return !RIG_WARM_UP_MS || heated();
}

void sensors_purge(bool on)
{
#ifdef RIG_PURGE_PIN
    board_pin_drive(RIG_PURGE_PIN, on != RIG_PURGE_ACTIVE_LOW);
#else
    (void)on;
#endif
}

void sensors_start(void)
{
    next = 0;
#if RIG_HAS_SHT3X
    sht3x_forget();
#endif
}

static bool poll_driver(const channel *now)
{
    switch (now->source) {
#if RIG_HAS_PIN
    case SOURCE_PIN: return analog_poll(&now->target, &job);
#endif
#if RIG_HAS_MUX
    case SOURCE_MUX: return mux_poll(&now->target, &job);
#endif
#if RIG_HAS_ADS1115
    case SOURCE_ADS1115: return ads1115_poll(&now->target, &job);
#endif
#if RIG_HAS_SHT3X
    case SOURCE_SHT3X: return sht3x_poll(&now->target, &job);
#endif
#if RIG_HAS_DHT22
    case SOURCE_DHT22: return dht22_poll(&now->target, &job);
#endif
#if RIG_HAS_CUSTOM
    case SOURCE_CUSTOM: return driver_finish(&job, custom_sensor_read(now->target.address));
#endif
    default: return driver_finish(&job, SENSOR_FAILED);
    }
}

bool sensors_poll(int32_t *values)
{
    if (RIG_WARM_UP_MS) count_heater_time();
#if RIG_HEATER_SLOTS
    heater_poll();
#endif
    if (next == RIG_CHANNEL_COUNT) return false;

    channel now;
    copy_from_flash(&now, &channels[next], sizeof now);
    if (RIG_HAS_TIMED_PARTS) {
        if (!job_begun) job_began_ms = (uint16_t)board_millis();
        job.elapsed_ms = (uint16_t)((uint16_t)board_millis() - job_began_ms);
    }
    job_begun = !poll_driver(&now);
    if (job_begun) return false;

    values[next] = convert(&now.how, job.value);
#if RIG_HEATER_SLOTS
    if (now.heater_slot) values[next] = heater_hold((uint8_t)(now.heater_slot - 1), values[next]);
#endif
    job.step = 0;
    job.value = 0;
    return ++next == RIG_CHANNEL_COUNT;
}

#if RIG_INPUT_COUNT
#define READING_FAILED (INT16_MIN + 1) /* MODEL_FAILED; a sound value saturates just above it */

void sensors_to_reading(const int32_t *values, int16_t *reading)
{
    for (uint8_t i = 0; i < RIG_INPUT_COUNT; i++) {
        input map;
        copy_from_flash(&map, &inputs[i], sizeof map);
        int32_t value = values[map.channel];
        if (value < map.first) {
            reading[i] = value == SENSOR_FAILED ? READING_FAILED : READING_FAILED + 1;
        } else if (value > map.last) {
            reading[i] = INT16_MAX;
        } else {
            uint32_t above = convert_ratio((uint32_t)value - (uint32_t)map.first, map.times, map.plus, map.over);
            reading[i] = (int16_t)((int32_t)above + map.base);
        }
    }
}
#endif
