/* The sampling loop: a sweep every period, and for each a verdict, the hook, and a line or a frame. */
#pragma once

#include <stdint.h>

/* Starts afresh, with the first sweep at once. */
void live_begin(void);

/* `mode` is of enum mode. */
void live_poll(uint8_t mode);
