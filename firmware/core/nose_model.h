/* The one model state, which live sampling and replay take turns to use. */
#pragma once

#include "nose_config.h"

/* A verdict, or what another of the model's functions returned. */
enum { RESULT_STATUS, RESULT_CAUSE, RESULT_INPUT, RESULT_NEAREST, RESULT_CONFIDENCE, RESULT_DISTANCE, RESULT_COUNT };
extern uint16_t nose_results[RESULT_COUNT];

/* Forgets all but the stored lessons. */
void nose_model_reset(void);

/* Feeds nose_reading to the model, and leaves the verdict in nose_results. */
void nose_model_step(void);

typedef struct {
    uint8_t *bytes;
    uint16_t size;
} nose_span;

/* Where one of enum area lies. Every supported chip is little-endian, like the protocol. */
nose_span nose_area(uint8_t area);

#if NOSE_MODEL
#define NOSE_FINGERPRINT MODEL_FINGERPRINT
extern model_state nose_state;
extern int16_t nose_reading[MODEL_INPUT_COUNT];
#else
#define NOSE_FINGERPRINT 0ul
#endif

#if NOSE_LESSON_SLOTS
#define NOSE_LESSONS ((uint8_t *)&nose_state.lessons)
#define NOSE_LESSON_BYTES ((uint16_t)sizeof(model_lessons))
#define nose_taught_count() ((uint8_t)(model_class_count(&nose_state.lessons) - MODEL_CLASS_COUNT))
#else
#define NOSE_LESSONS 0
#define NOSE_LESSON_BYTES 0u
#define nose_taught_count() 0
#endif
