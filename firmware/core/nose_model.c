#include "nose_model.h"

#include "nose_protocol.h"
#include "nose_store.h"

uint16_t nose_results[RESULT_COUNT];

#if NOSE_MODEL

model_state nose_state;
int16_t nose_reading[MODEL_INPUT_COUNT];

void nose_model_reset(void)
{
    if (NOSE_LESSON_SLOTS && store_unsaved & STORE_LESSONS) {
        model_restart(&nose_state);
        return;
    }
    model_init(&nose_state);
    if (NOSE_LESSON_SLOTS) store_load(STORE_LESSONS);
}

void nose_model_step(void)
{
    model_verdict verdict;
    model_step(&nose_state, nose_reading, &verdict);
    nose_results[RESULT_STATUS] = verdict.status;
    nose_results[RESULT_CAUSE] = verdict.cause;
    nose_results[RESULT_INPUT] = verdict.input;
    nose_results[RESULT_NEAREST] = verdict.nearest;
    nose_results[RESULT_CONFIDENCE] = verdict.confidence;
    nose_results[RESULT_DISTANCE] = verdict.distance;
}

nose_span nose_area(uint8_t area)
{
    if (area == AREA_RESULTS) return (nose_span){(uint8_t *)nose_results, sizeof nose_results};
    if (area == AREA_SCORES) return (nose_span){(uint8_t *)nose_state.scores, sizeof nose_state.scores};
    if (area == AREA_FEATURES) return (nose_span){(uint8_t *)nose_state.features, 2 * MODEL_FEATURE_COUNT};
    if (area == AREA_LESSONS) return (nose_span){NOSE_LESSONS, NOSE_LESSON_BYTES};
    return (nose_span){(uint8_t *)&nose_state, sizeof nose_state};
}

#endif
