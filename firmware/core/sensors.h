/* What the portable core needs from the rig. rig_config.h, generated from nose.toml, defines
 * RIG_CHANNEL_COUNT (0 for replay only) and RIG_PERIOD_MS. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "rig_config.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SENSOR_FAILED INT32_MIN

void sensors_begin(void);

/* How long the heaters still need; 0 once they are warm. A reset does not cool them, and their time
 * starts again whenever the sensors have been without power. */
uint32_t sensors_cold_ms(void);

/* How long they have been warm, likewise through resets. It is kept only for a rig with log ratios, and
 * jumps back now and then. */
uint32_t sensors_warm_ms(void);

/* Starts one sweep of all channels. */
void sensors_start(void);

/* Does a short slice of work; call it on every pass of the loop. Returns true once for each sweep, when
 * all of values[RIG_CHANNEL_COUNT] are in place: each the channel's value in its unit times ten to the
 * power of its decimals, or SENSOR_FAILED. A log-ratio channel gives ln(Rs); the core subtracts the baseline. */
bool sensors_poll(int32_t *values);

/* Turns the rig's values into the model's reading[MODEL_INPUT_COUNT]; SENSOR_FAILED becomes MODEL_FAILED. */
void sensors_to_reading(const int32_t *values, int16_t *reading);

/* Switches the rig's pump or valve, if it has one. */
void sensors_purge(bool on);

#ifdef RIG_DESCRIPTION
/* Firmware for recording keeps what each channel's driver last read, and answers PROBE requests. */
extern int32_t sensors_raw[RIG_CHANNEL_COUNT];

/* Puts the reply to one of enum probe on the wire. */
void sensors_probe(uint8_t what, uint16_t which);
#endif

#ifdef __cplusplus
}
#endif
