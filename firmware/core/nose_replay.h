/* Runs the model on words from the host, and keeps a digest of all that it puts out. */
#ifndef NOSE_REPLAY_H
#define NOSE_REPLAY_H

#include <stdint.h>

/* `tag` is the HOLD request's; `pupil` is the class that TEACH teaches. */
void replay_begin(uint8_t tag, uint8_t pupil);

/* Feeds the request in wire_bytes to the model if its tag is the next one, and puts the progress so
 * far on the wire. A repeated request is thus harmless, and a lost reply is made good by the next. */
void replay_feed(void);
void replay_put_progress(void);

/* The time spent in NAME_step since replay_begin. */
extern uint32_t replay_micros;

#endif
