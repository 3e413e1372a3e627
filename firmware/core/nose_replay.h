/* Runs the model on words from the host, and keeps a digest of all its outputs. */
#ifndef NOSE_REPLAY_H
#define NOSE_REPLAY_H

#include <stdint.h>

/* Since replay_begin. */
extern struct replay_totals {
    uint32_t digest; /* a CRC-32 that is yet to be inverted */
    uint32_t step_micros;
} replay_totals;

/* `tag` is the HOLD request's; `pupil` is the class that TEACH teaches. */
void replay_begin(uint8_t tag, uint8_t pupil);

/* Answers the request in wire_bytes, and feeds it to the model if its tag is the next one. A repeated
 * request is thus harmless, and the next reply replaces one that was lost. */
void replay_feed(void);

#endif
