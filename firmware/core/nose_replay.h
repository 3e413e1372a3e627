/* Runs the model on words from the host, and keeps a digest of all its outputs. */
#pragma once

#include <stdint.h>

/* Since replay_begin. */
extern struct replay_totals {
    uint32_t digest; /* a CRC-32 that is yet to be inverted */
    uint32_t step_micros;
} replay_totals;

/* `tag` is the HOLD request's; `class_index` is the class that TEACH teaches. */
void replay_begin(uint8_t tag, uint8_t class_index);

/* Answers the request in wire_bytes, and feeds it to the model if its tag is the next one. A repeated
 * request is thus harmless, and the next reply replaces one that was lost. */
void replay_feed(void);
