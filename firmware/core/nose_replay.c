#include "nose_replay.h"

#include "board.h"
#include "nose_model.h"
#include "nose_protocol.h"
#include "nose_wire.h"

struct replay_totals replay_totals;

#if NOSE_MODEL

/* The word before a run of features: the first one's index, their count, and whether the row ends with them. */
#define RUN_FIRST(word) ((uint8_t)(word))
#define RUN_COUNT(word) ((uint8_t)((word) >> 8) & 0x7F)
#define RUN_ENDS_ROW 0x8000u

#define HASH_MULTIPLIER 65184u /* times 65536, less 1, is a prime */

static uint8_t next_tag, taught_class;
static uint16_t filled, run;

void replay_begin(uint8_t tag, uint8_t class_index)
{
    next_tag = (uint8_t)(tag + 1);
    taught_class = class_index;
    filled = run = 0;
    replay_totals.step_micros = 0;
    replay_totals.digest = WIRE_CRC_START;
    for (uint8_t i = 0; i < RESULT_COUNT; i++) nose_results[i] = 0;
}

/* The digest is a CRC-32 of each row's hash of these areas. The hash is a multiply-with-carry, which takes an
 * AVR a fifth of a CRC's time. Each of its rounds is one-to-one, so one wrong word always shows. */
static void digest_row(uint8_t first_area, uint8_t last_area)
{
    uint32_t hash = 1;
    for (uint8_t area = first_area; area <= last_area; area++) {
        nose_span span = nose_area(area);
        for (const uint8_t *at = span.bytes; span.size; span.size = (uint16_t)(span.size - 2), at += 2) {
            uint16_t low = (uint16_t)hash ^ (uint16_t)(at[0] | (uint16_t)at[1] << 8);
            hash = (uint32_t)low * HASH_MULTIPLIER + (hash >> 16);
        }
    }
    for (uint8_t left = 4; left; left--, hash >>= 8) {
        replay_totals.digest = wire_crc(replay_totals.digest, (uint8_t)hash);
    }
}

static void feed_reading(uint16_t word)
{
    if (filled >= MODEL_INPUT_COUNT) return;
    nose_reading[filled] = (int16_t)word;
    if (++filled < MODEL_INPUT_COUNT) return;
    filled = 0;
    replay_totals.step_micros -= board_micros();
    nose_model_step();
    replay_totals.step_micros += board_micros();
    digest_row(AREA_RESULTS, AREA_FEATURES);
}

/* Features that no run mentions keep their values from the row before. Returns true once a row is whole. */
static bool feed_feature(uint16_t word)
{
    if (!RUN_COUNT(run)) {
        run = word;
        return false;
    }
    uint16_t feature = (uint16_t)(RUN_FIRST(run) + filled);
    if (feature < MODEL_FEATURE_COUNT) nose_state.features[feature] = (int16_t)word;
    if (++filled < RUN_COUNT(run)) return false;
    bool whole = run & RUN_ENDS_ROW;
    filled = run = 0;
    return whole;
}

static void classify(void)
{
    nose_results[0] = model_classify(nose_state.features);
#if NOSE_TEACHABLE
    nose_results[1] = model_score(nose_state.features, &nose_state.lessons, nose_state.scores);
#else
    nose_results[1] = model_score(nose_state.features, nose_state.scores);
#endif
    digest_row(AREA_RESULTS, AREA_SCORES);
}

#if NOSE_GRANULATES
/* A row is a feature's index and a value. */
static void feed_granule(uint16_t word)
{
    uint8_t memberships[3];
    filled = !filled;
    if (filled) {
        run = word;
    } else if (run < MODEL_FEATURE_COUNT) {
        model_granulate_feature((uint8_t)run, (int16_t)word, memberships);
        for (uint8_t i = 0; i < 3; i++) nose_results[i] = memberships[i];
        digest_row(AREA_RESULTS, AREA_RESULTS);
    }
}
#endif

#if NOSE_TAKES_WIDTHS
/* A row is each feature followed by its half-width. With no scores to fill, the function may skip work. */
static void feed_interval(uint16_t word)
{
    static uint16_t half_widths[MODEL_FEATURE_COUNT];
    if (filled >= 2 * MODEL_FEATURE_COUNT) return;
    if (filled & 1) half_widths[filled >> 1] = word;
    else nose_state.features[filled >> 1] = (int16_t)word;
    if (++filled < 2 * MODEL_FEATURE_COUNT) return;
    filled = 0;
    nose_results[0] = model_classify_intervals(nose_state.features, half_widths, 0);
    nose_results[1] = model_classify_intervals(nose_state.features, half_widths, nose_state.scores);
    digest_row(AREA_RESULTS, AREA_SCORES);
}
#endif

static void feed_state(uint16_t word)
{
    for (uint8_t left = 2; left && filled < sizeof nose_state; left--, word >>= 8) {
        ((uint8_t *)&nose_state)[filled++] = (uint8_t)word;
    }
    if (filled >= sizeof nose_state) filled = 0;
}

static void feed(uint8_t kind)
{
    if (kind == KIND_RESTART_AND_STEP) model_restart(&nose_state);

    for (uint8_t at = 2; at + 1 < wire_length; at = (uint8_t)(at + 2)) {
        uint16_t word = wire_get_u16(at);
        if (kind <= KIND_RESTART_AND_STEP) {
            feed_reading(word);
        } else if (kind == KIND_RESTORE) {
            feed_state(word);
#if NOSE_GRANULATES
        } else if (kind == KIND_GRANULATE) {
            feed_granule(word);
#endif
#if NOSE_TAKES_WIDTHS
        } else if (kind == KIND_INTERVALS) {
            feed_interval(word);
#endif
        } else if (feed_feature(word)) {
#if NOSE_LESSON_SLOTS
            if (kind == KIND_TEACH) {
                model_teach(&nose_state.lessons, taught_class, nose_state.features);
                digest_row(AREA_LESSONS, AREA_LESSONS);
                continue;
            }
#endif
            classify();
        }
    }
}

void replay_feed(void)
{
    uint8_t kind = wire_bytes[0], tag = wire_bytes[1];
    bool is_next = tag == next_tag;
    next_tag = (uint8_t)(next_tag + is_next);

    /* The reply is sent while the model runs. Only its last byte is held back, since that lets the host send more. */
    wire_open(kind, tag);
    wire_put_u8(next_tag);
    wire_put_crc();
    if (is_next) feed(kind);
    wire_put_end();
}

#endif
