#include "nose_live.h"

#include "board.h"
#include "hook.h"
#include "nose_baseline.h"
#include "nose_model.h"
#include "nose_protocol.h"
#include "nose_text.h"
#include "nose_wire.h"

#if RIG_CHANNEL_COUNT

static int32_t values[RIG_CHANNEL_COUNT];
static uint32_t sweep_ms; /* when the latest sweep was due */
static uint32_t sample_number;
static bool sweeping, stepping;

void live_begin(void)
{
    sweep_ms = board_millis() - RIG_PERIOD_MS;
    stepping = false;
}

static void set_status(uint8_t status, uint8_t cause, uint8_t channel)
{
    nose_results[RESULT_STATUS] = status;
    nose_results[RESULT_CAUSE] = cause;
    nose_results[RESULT_INPUT] = channel;
    nose_results[RESULT_CONFIDENCE] = 0;
}

#ifdef NOSE_CLEAN_CLASS
#define is_nearest_clean() (nose_results[RESULT_NEAREST] == NOSE_CLEAN_CLASS)
#define leans_to_a_smell() (!is_nearest_clean())
#else
#define is_nearest_clean() false
#define leans_to_a_smell() false
#endif

#if NOSE_BASELINE_COUNT
static uint8_t opinion(bool warm)
{
    uint8_t status = (uint8_t)nose_results[RESULT_STATUS];
    if (!warm) return OPINION_NONE_YET;
    if (!NOSE_MODEL || !baseline_known) return OPINION_UNSURE;
    if (status == STATUS_WARMING_UP) return OPINION_NONE_YET;
    if (status == STATUS_OK) return is_nearest_clean() ? OPINION_CLEAN : OPINION_SMELL;
    return status == STATUS_UNKNOWN && !leans_to_a_smell() ? OPINION_UNSURE : OPINION_DOUBT;
}

/* The model runs on the old baseline while a new one is taken, so that it can detect a smell. */
static uint8_t update_baseline(bool warm)
{
    uint8_t cause = baseline_watch(values, opinion(warm));
    if (cause == CAUSE_TAKING_BASELINE && !baseline_taking) stepping = false; /* the new one is in force */
    if (cause && warm) {
        set_status(STATUS_WARMING_UP, cause, 0);
    } else if (NOSE_MODEL && nose_results[RESULT_STATUS] == STATUS_UNKNOWN && baseline_air == AIR_CLEANER) {
        set_status(STATUS_UNKNOWN, CAUSE_STALE_BASELINE, 0);
    }
    return baseline_air;
}
#endif

/* Leaves the sweep's verdict in nose_results, and returns the sample's tag. */
static uint8_t judge(void)
{
    uint32_t cold_s = (sensors_cold_ms() + 999) / 1000;
    uint8_t flags = baseline_known ? SAMPLE_HAS_BASELINE : 0;
    bool not_ready = cold_s || !baseline_known;
    if (NOSE_BASELINE_COUNT) baseline_apply(values);
    if (not_ready) {
        set_status(STATUS_WARMING_UP, cold_s ? CAUSE_HEATING : CAUSE_NO_BASELINE, 0);
        nose_results[RESULT_DISTANCE] = cold_s < UINT16_MAX ? (uint16_t)cold_s : UINT16_MAX;
    } else {
#if NOSE_MODEL
        flags |= SAMPLE_STEPPED;
        if (!stepping) {
            flags |= SAMPLE_FRESH;
            model_restart(&nose_state);
        }
        sensors_to_reading(values, nose_reading);
        nose_model_step();
        if (is_nearest_clean()) flags |= SAMPLE_NAMED_CLEAN;
#else
        set_status(STATUS_UNKNOWN, CAUSE_NO_MODEL, 0);
        nose_results[RESULT_DISTANCE] = 0;
#endif
    }
    stepping = !not_ready;
#if NOSE_BASELINE_COUNT
    flags |= update_baseline(!cold_s);
#endif

    for (uint16_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (values[i] != SENSOR_FAILED) continue;
        set_status(STATUS_FAULT, CAUSE_CHANNEL_FAILED, (uint8_t)i);
        break;
    }
    return flags;
}

static void send_sample(uint8_t flags)
{
    wire_open(KIND_SAMPLE, flags);
    wire_put_u32(sample_number);
    wire_put_u32(sweep_ms);
    wire_put_bytes(values, sizeof values);
    wire_put_bytes(nose_results, sizeof nose_results);
#if NOSE_MODEL
    if (flags & SAMPLE_STEPPED) {
        wire_put_bytes(nose_reading, sizeof nose_reading);
        wire_put_bytes(nose_state.scores, sizeof nose_state.scores);
        if (flags & SAMPLE_HAS_FEATURES) wire_put_bytes(nose_state.features, 2 * MODEL_FEATURE_COUNT);
    }
#endif
    wire_close();
}

static void finish_sample(uint8_t mode)
{
    uint8_t flags = judge(), status = (uint8_t)nose_results[RESULT_STATUS];
    uint8_t smell = status == STATUS_OK ? (uint8_t)nose_results[RESULT_NEAREST] : NOSE_NO_SMELL;
    nose_on_verdict(smell, status == STATUS_OK ? (uint8_t)nose_results[RESULT_CONFIDENCE] : 0);

    if (mode & MODE_FRAMES) {
        send_sample(mode & MODE_FEATURES ? flags | SAMPLE_HAS_FEATURES : flags);
    } else {
        text_print_sample(values, flags & SAMPLE_HAS_BASELINE);
    }
    sample_number++;
}

void live_poll(uint8_t mode)
{
    bool held = mode & MODE_HELD;
    uint32_t now = board_millis(), waited = now - sweep_ms;
    if (!held && !sweeping && waited >= RIG_PERIOD_MS) {
        /* Keep to the schedule, but skip sweeps that were missed. */
        sweep_ms = waited < 2ul * RIG_PERIOD_MS ? sweep_ms + RIG_PERIOD_MS : now;
        sweeping = true;
        sensors_start();
    }
    if (sensors_poll(values)) {
        sweeping = false;
        if (!held) finish_sample(mode);
    }
}

#endif
