/* The main loop, and the answer to each request. The compiler drops what a false constant guards. */
#include "board.h"
#include "hook.h"
#include "nose_baseline.h"
#include "nose_live.h"
#include "nose_model.h"
#include "nose_port.h"
#include "nose_protocol.h"
#include "nose_replay.h"
#include "nose_store.h"
#include "nose_text.h"
#include "nose_wire.h"

#define SILENCE_MS 10000u /* a host that is silent for this long has gone */

#define HALVES(value) (uint16_t)((uint32_t)(value) & 0xFFFF), (uint16_t)((uint32_t)(value) >> 16)
#define TYPED(a, b, c, d) ((uint32_t)(a) | (uint32_t)(b) << 8 | (uint32_t)(c) << 16 | (uint32_t)(d) << 24)

static const uint16_t identity[] NOSE_FLASH = {
    PROTOCOL_VERSION, HALVES(NOSE_FINGERPRINT), HALVES(RIG_PERIOD_MS), RIG_CHANNEL_COUNT, NOSE_MODEL,
#if NOSE_MODEL
    MODEL_INPUT_COUNT, MODEL_FEATURE_COUNT, MODEL_CLASS_COUNT, MODEL_CLASS_CAPACITY, sizeof(model_state),
#else
    0, 0, 0, 0, 0,
#endif
    NOSE_LESSON_SLOTS, NOSE_LESSON_BYTES,
};

static uint8_t mode;
static uint16_t heard_ms;

static void set_mode(uint8_t wanted)
{
    if ((mode | wanted) & MODE_HELD) {
        nose_on_verdict(NOSE_NO_SMELL, 0);
        if (NOSE_MODEL) nose_model_reset();
        if (RIG_CHANNEL_COUNT) live_begin();
    }
    if (RIG_CHANNEL_COUNT) sensors_purge(wanted & MODE_PURGE);
    mode = wanted;
}

static void set_style(uint8_t style)
{
    board_store_write(STORE_STYLE_ADDRESS, style);
    board_store_commit();
}

void nose_begin(void)
{
    if (RIG_CHANNEL_COUNT) sensors_begin();
    if (NOSE_BASELINE_COUNT) baseline_load();
    mode = MODE_HELD;
    set_mode(0);
    text_print_banner();
}

static void obey_typed_line(void)
{
    uint32_t word = wire_get_u16(0) | (uint32_t)wire_get_u16(2) << 16;
    if (wire_length != 4) return;
    if (word == TYPED('p', 'l', 'o', 't') || word == TYPED('t', 'e', 'x', 't')) {
        set_style(wire_bytes[0]);
        set_mode(0);
    }
    if (NOSE_BASELINE_COUNT && word == TYPED('b', 'a', 's', 'e')) baseline_take(0, false);
    if (NOSE_BASELINE_COUNT && word == TYPED('B', 'A', 'S', 'E')) baseline_take(0, true);
}

/* Does what a request asks, and returns false to refuse it. */
static bool obey(uint8_t kind, uint8_t argument)
{
    if (kind == KIND_LIVE) set_mode(argument & (MODE_FRAMES | MODE_FEATURES | MODE_PURGE));
    if (kind == KIND_STYLE) set_style(argument);
    if (kind >= KIND_HELLO && kind <= KIND_STYLE) return true;
#ifdef RIG_DESCRIPTION
    if (kind == KIND_PROBE) return true;
#endif
    if (NOSE_BASELINE_COUNT && kind == KIND_LEVELS) return baseline_known;
    if (NOSE_BASELINE_COUNT && kind == KIND_BASELINE) {
        baseline_take(argument, wire_length > 3 && wire_bytes[3]);
        return true;
    }
#if NOSE_MODEL
    if (NOSE_LESSON_SLOTS && store_unsaved & STORE_LESSONS) return kind == KIND_SAVE;
    if (kind == KIND_HOLD) {
        set_mode(MODE_FRAMES | MODE_HELD);
        replay_begin(wire_bytes[1], argument);
        return true;
    }
    if (!(mode & MODE_HELD)) return false;
    if (kind == KIND_READ || (kind >= KIND_STEP && kind <= KIND_RESTORE)) return true;
    if (kind == KIND_INTERVALS) return NOSE_TAKES_WIDTHS;
#endif
#if NOSE_LESSON_SLOTS
    if (kind == KIND_SAVE) {
        store_unsaved |= STORE_LESSONS;
        return true;
    }
    if (kind == KIND_LABEL && argument < NOSE_LESSON_SLOTS && wire_bytes[3] < STORE_LABEL_BYTES) {
        board_store_write((uint16_t)(STORE_LABEL_ADDRESS(argument) + wire_bytes[3]), wire_bytes[4]);
        return true;
    }
#endif
    return false;
}

static void answer(void)
{
    uint8_t kind = wire_bytes[0], argument = wire_bytes[2];
    heard_ms = (uint16_t)board_millis();
    if (!obey(kind, argument)) kind = KIND_REFUSED;
    if (NOSE_MODEL && kind >= KIND_STEP) {
        replay_feed();
        return;
    }

    wire_open(kind, wire_bytes[1]);
    if (kind == KIND_REFUSED) wire_put_u8(wire_bytes[0]);
    if (kind == KIND_HELLO) {
        for (uint8_t i = 0; i < sizeof identity; i++) wire_put_u8(NOSE_READ((const uint8_t *)identity + i));
        wire_put_u8(mode);
        wire_put_u8(store_unsaved);
        wire_put_u8(baseline_token);
        wire_put_bytes(&replay_totals, sizeof replay_totals);
    }
    if (NOSE_BASELINE_COUNT && kind == KIND_BASELINE) wire_put_u8(1); /* the air will be checked */
    if (NOSE_BASELINE_COUNT && kind == KIND_LEVELS) wire_put_bytes(NOSE_BASELINE, NOSE_BASELINE_BYTES);
    if (kind == KIND_NAME) text_put_name(argument, wire_bytes[3]);
#ifdef RIG_DESCRIPTION
    if (kind == KIND_PROBE) sensors_probe(argument, wire_get_u16(3));
#endif
    if (NOSE_MODEL && kind == KIND_READ) {
        nose_span span = nose_area(argument);
        uint16_t at = wire_get_u16(3);
        for (uint8_t left = READ_BYTES; left && at < span.size; left--) wire_put_u8(span.bytes[at++]);
    }
    wire_close();
}

void nose_poll(void)
{
    uint8_t event = wire_receive();
    if (event == WIRE_REQUEST) answer();
    if (event == WIRE_TYPED) obey_typed_line();
    if (event == WIRE_DAMAGED && mode & MODE_HELD) {
        wire_open(KIND_DAMAGED, 0);
        wire_close();
    }
    if (mode & (MODE_HELD | MODE_PURGE) && (uint16_t)((uint16_t)board_millis() - heard_ms) > SILENCE_MS) {
        set_mode(mode & MODE_HELD ? 0 : mode & (MODE_FRAMES | MODE_FEATURES));
    }
    if (RIG_CHANNEL_COUNT) live_poll(mode);
    if (NOSE_BASELINE_COUNT || NOSE_LESSON_SLOTS) store_poll();
}
