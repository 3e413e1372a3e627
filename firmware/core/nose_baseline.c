#include "nose_baseline.h"

#include "nose_protocol.h"
#include "nose_store.h"
#include "nose_text.h"

#if NOSE_BASELINE_COUNT

#define AVERAGED_SAMPLES 16
#define NEAR 50 /* thousandths of ln(Rs), as are the levels */

/* A level moves by one thousandth every 30 s of clean air, so by at most 12% an hour. */
#define SAMPLES_A_MOVE ((uint16_t)((30000ul + RIG_PERIOD_MS - 1) / RIG_PERIOD_MS))
#define MOVES_A_SAVE 120 /* hourly: two copies of 100,000 writes each last 22 years */

int32_t baseline_levels[NOSE_BASELINE_COUNT];
uint8_t baseline_token;

static uint8_t asked_token;
static bool known;
static uint8_t averaging; /* the next sample's place in the average, from 1; or 0 */
static uint16_t clean_samples;
static uint8_t moves;

void baseline_load(void)
{
    averaging = 0;
    known = store_load(STORE_BASELINE);
}

void baseline_take(uint8_t token)
{
    asked_token = token;
    averaging = 1;
}

uint8_t baseline_apply(int32_t *values, bool warm)
{
    bool adding = averaging && warm && !(store_unsaved & STORE_BASELINE), spoiled = false;
    int32_t *level = baseline_levels;
    for (uint16_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (!text_is_log_ratio((uint8_t)i)) continue;
        if (values[i] == SENSOR_FAILED) {
            spoiled = true;
        } else {
            if (adding) *level = averaging == 1 ? values[i] : *level + values[i];
            values[i] -= *level;
        }
        if (adding && averaging == AVERAGED_SAMPLES) *level = (*level + AVERAGED_SAMPLES / 2) >> 4;
        level++;
    }
    if (!averaging) return known ? CAUSE_NONE : CAUSE_NO_BASELINE;

    if (spoiled) {
        baseline_load();
    } else if (adding && averaging++ == AVERAGED_SAMPLES) {
        store_unsaved |= STORE_BASELINE;
        baseline_token = asked_token;
        baseline_load();
    }
    return CAUSE_TAKING_BASELINE;
}

void baseline_follow(const int32_t *values, bool certain)
{
    for (uint16_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (!certain && text_is_log_ratio((uint8_t)i) && (values[i] > NEAR || values[i] < -NEAR)) return;
    }
    if (store_unsaved || ++clean_samples < SAMPLES_A_MOVE) return;
    clean_samples = 0;

    int32_t *level = baseline_levels;
    for (uint16_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (text_is_log_ratio((uint8_t)i)) *level++ += (values[i] > 0) - (values[i] < 0);
    }
    if (++moves == MOVES_A_SAVE) {
        moves = 0;
        store_unsaved |= STORE_BASELINE;
    }
}

#endif
