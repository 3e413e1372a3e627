/* Sweeps the channels of rig_tables.h, one after another. */
#include "convert.h"
#include "drivers.h"
#include "heater.h"
#include "nose_port.h"

#if RIG_HAS_LOG_INPUTS
#include "model.h"
#endif

typedef struct {
    uint8_t driver;
    driver_args args;
    uint8_t heater_slot; /* counted from 1; 0 if its heater is steady */
    uint16_t powered;    /* an analog sensor with power reads at least this; 0 for other channels */
    conversion how;
} channel;

/* The model's integer is ((value - first) * times + plus) / over + base, with the value kept to first..last. */
typedef struct {
    uint8_t channel;
    int16_t base;
    int32_t first, last;
    uint32_t times, plus, over;
#if RIG_HAS_LOG_INPUTS
    bool logarithmic; /* the model takes the logarithm of that integer, which has 32 bits */
#endif
} input;

/* board_kept holds the heaters' time so far, and a copy XORed with this mask, which shows that it is valid. */
#define KEPT_MASK 0xA5F00F5Aul

#define HAS_LOG_RATIOS (RIG_FORMULAS & (1 << FORMULA_LOG_RATIO | 1 << FORMULA_LOG_OF_OHMS))

/* A sensor that is dead for this many sweeps, about 3 s, has cooled. Fewer are a glitch. */
#define COOLING_SWEEPS ((uint16_t)((3000 + RIG_PERIOD_MS - 1) / RIG_PERIOD_MS))

#ifdef RIG_DESCRIPTION
int32_t sensors_raw[RIG_CHANNEL_COUNT];
#endif

static uint8_t next = RIG_CHANNEL_COUNT;
static driver_job job;
static uint16_t job_began_ms;
static bool job_begun;
static uint32_t polled_ms;
static uint8_t seen; /* of enum sign, in this sweep */
static uint16_t dead_sweeps;

#include "rig_tables.h"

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
    board_kept[0] += now - polled_ms;
    if (board_kept[0] >> 31) board_kept[0] = 1ul << 30; /* still past the longest warm-up */
    board_kept[1] = board_kept[0] ^ KEPT_MASK;
    polled_ms = now;
}

/* Counts and millivolts may rest at zero for other reasons, so they mean no power only if all are zero. */
enum sign { SOME_LIVE = 1, SOME_AT_ZERO = 2, SOME_DEAD = 4 };

static void note_power(const channel *now)
{
    if (!now->powered) return;
    seen |= job.value >= now->powered ? SOME_LIVE : now->how.formula == FORMULA_SCALED ? SOME_AT_ZERO : SOME_DEAD;
}

/* The first good sweep also restarts the warm-up, since the power may have only just returned. */
static void cool_if_dead(void)
{
    bool dead = seen >= SOME_DEAD || seen == SOME_AT_ZERO;
    if (dead && dead_sweeps < COOLING_SWEEPS) dead_sweeps++;
    if (dead_sweeps == COOLING_SWEEPS) board_kept[0] = 0;
    if (!dead) dead_sweeps = 0;
    seen = 0;
}

void sensors_begin(void)
{
    sensors_purge(false);
    if (board_kept[1] != (board_kept[0] ^ KEPT_MASK)) board_kept[0] = 0;
    polled_ms = board_millis();
    if (RIG_HEATER_SLOTS) heater_begin();
    begin_drivers();
}

uint32_t sensors_cold_ms(void)
{
    uint32_t left = !RIG_WARM_UP_MS || heated() ? 0 : RIG_WARM_UP_MS - board_kept[0];
    if (RIG_HEATER_SLOTS && heater_first_cycle_ms() > left) left = heater_first_cycle_ms();
    return left;
}

uint32_t sensors_warm_ms(void)
{
    return heated() ? board_kept[0] - RIG_WARM_UP_MS : 0;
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
    start_drivers();
}

bool sensors_poll(int32_t *values)
{
    if (RIG_WARM_UP_MS || HAS_LOG_RATIOS) count_heater_time();
    if (RIG_HEATER_SLOTS) heater_poll();
    if (next == RIG_CHANNEL_COUNT) return false;

    channel now;
    copy_from_flash(&now, &channels[next], sizeof now);
    if (RIG_TIMED_PARTS) {
        if (!job_begun) job_began_ms = (uint16_t)board_millis();
        job.elapsed_ms = (uint16_t)((uint16_t)board_millis() - job_began_ms);
    }
    job_begun = !poll_driver(&now);
    if (job_begun) return false;

#ifdef RIG_DESCRIPTION
    sensors_raw[next] = job.value;
#endif
    if (RIG_WARM_UP_MS) note_power(&now);
    values[next] = convert(&now.how, job.value);
    if (RIG_HEATER_SLOTS && now.heater_slot) values[next] = heater_hold((uint8_t)(now.heater_slot - 1), values[next]);
    job.step = 0;
    job.value = 0;
    if (++next < RIG_CHANNEL_COUNT) return false;
    if (RIG_WARM_UP_MS) cool_if_dead();
    return true;
}

#if RIG_INPUT_COUNT
#define READING_FAILED (INT16_MIN + 1) /* MODEL_FAILED; a valid value saturates just above it */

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
#if RIG_HAS_LOG_INPUTS
            if (map.logarithmic) reading[i] = model_logarithm((int32_t)above + map.base);
#endif
        }
    }
}
#endif
