/* The clean-air level of each log-ratio channel: taking it, following it, and judging the air by it. */
#pragma once

#include "nose_config.h"

/* The model's opinion of a sample. With no model, all are UNSURE. */
enum opinion { OPINION_CLEAN, OPINION_UNSURE, OPINION_DOUBT, OPINION_SMELL, OPINION_NONE_YET };

/* Thousandths of ln(Rs / ohm). The level that the user took, the anchor, is `level` minus `moved`. */
typedef struct {
    int16_t level, moved;
} baseline_level;

#define NOSE_BASELINE_BYTES (4u * NOSE_BASELINE_COUNT)

#if NOSE_BASELINE_COUNT
extern baseline_level baseline_levels[NOSE_BASELINE_COUNT];
#define NOSE_BASELINE ((uint8_t *)baseline_levels)
extern bool baseline_known, baseline_taking;
extern uint8_t baseline_token;
#else
#define NOSE_BASELINE 0
#define baseline_known true
#define baseline_token 0
#endif

/* The latest sample's enum air, and SAMPLE_MOVING if the latest full window was not steady. */
extern uint8_t baseline_air;

void baseline_load(void);

/* Averages the next window into a new baseline, and then sets baseline_token to `token`. Unless `force`d,
 * the air must be steady, and neither a known smell nor dirtier than the old baseline. */
void baseline_take(uint8_t token, bool force);

/* Subtracts the baseline from a sweep's values. */
void baseline_apply(int32_t *values);

/* Call it for every sweep, after baseline_apply. Returns CAUSE_TAKING_BASELINE, CAUSE_BASELINE_REFUSED or CAUSE_NONE. */
uint8_t baseline_watch(const int32_t *values, uint8_t opinion);
