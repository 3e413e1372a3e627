/* The clean-air level of each log-ratio channel. */
#ifndef NOSE_BASELINE_H
#define NOSE_BASELINE_H

#include "nose_config.h"

#if NOSE_BASELINE_COUNT

extern int32_t baseline_levels[NOSE_BASELINE_COUNT];
#define NOSE_BASELINE ((uint8_t *)baseline_levels)

/* Loads the stored baseline, giving up any that is being taken. */
void baseline_load(void);

/* Has the next samples averaged into a new one. If none fails, `token` then becomes baseline_token. */
void baseline_take(uint8_t token);
extern uint8_t baseline_token;

/* Takes the baseline off a sweep's values. Returns CAUSE_NONE, or why it could not. */
uint8_t baseline_apply(int32_t *values, bool warm);

/* Follows slow drift, given what baseline_apply left of a sweep in clean air. Unless `certain` of
 * the air, it follows only while every channel is near its baseline. */
void baseline_follow(const int32_t *values, bool certain);

#else
#define NOSE_BASELINE 0
#define baseline_token 0
#endif

#endif
