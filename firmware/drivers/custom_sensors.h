/* Channels whose source is "custom". You write these two functions, in custom_sensors.cpp. */
#pragma once

#include "sensors.h"

#ifdef __cplusplus
extern "C" {
#endif

void custom_sensors_begin(void);

/* `sensor` is one of rig_config.h's CUSTOM_ names. Return its value in the channel's unit, times ten to the
 * power of its decimals, or SENSOR_FAILED. The watchdog restarts a board that hangs here. */
int32_t custom_sensor_read(uint8_t sensor);

#ifdef __cplusplus
}
#endif
