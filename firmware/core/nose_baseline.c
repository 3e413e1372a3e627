#include "nose_baseline.h"

#include "nose_port.h"
#include "nose_protocol.h"
#include "nose_store.h"
#include "nose_text.h"

#if NOSE_BASELINE_COUNT

/* The air is judged in windows of 16 samples, which are at least half a second apart. */
#define WINDOW 16
#define STRIDE ((uint8_t)((500 + RIG_PERIOD_MS - 1) / RIG_PERIOD_MS))
#define WINDOW_MS (WINDOW * STRIDE * RIG_PERIOD_MS)

/* Thousandths of ln(Rs), as are the levels. */
#define STILL 3       /* steady air: a window's mean is this close to that of its first half */
#define CLOSE 3       /* a smaller change is not worth a write to the store */
#define FAINT 30      /* below this, a smell cannot be distinguished from drift */
#define NEAR 100      /* as far as drift is followed when the model is unsure */
#define DIRTY 200     /* more than a change of weather */
#define FARTHEST 700  /* from the anchor: a factor of two */

/* A level may move by a thousandth in each turn, a period of 48 minutes, which is 3% a day, and by eight toward
 * cleaner air. Each move is stored: two copies of 100,000 writes each last 18 years. The turns go by the
 * heaters' time, so that resets neither hasten nor stop them. The first is short, for boards that are
 * seldom on for long. */
#define TURN_MS 2880000ul
#define FIRST_TURN_MS 600000ul
#define STEP ((int16_t)(WINDOW_MS > TURN_MS ? WINDOW_MS / TURN_MS : 1))

typedef struct {
    int32_t sum;
    int16_t early;   /* the mean of the first half */
    uint16_t jitter; /* the sum of the changes from sample to sample */
    int16_t last;    /* the latest sample; once the window is full, its mean */
} tally;

baseline_level baseline_levels[NOSE_BASELINE_COUNT];
bool baseline_known, baseline_taking;
uint8_t baseline_air, baseline_token;

static tally tallies[NOSE_BASELINE_COUNT];
static uint8_t tallied, to_skip, worst_air, worst_opinion, last_turn;
static uint8_t asked_token;
static bool forced;

static uint8_t turn(void)
{
    return (uint8_t)((sensors_warm_ms() + TURN_MS - FIRST_TURN_MS) / TURN_MS);
}

void baseline_load(void)
{
    baseline_known = store_load(STORE_BASELINE);
    last_turn = turn();
}

void baseline_take(uint8_t token, bool force)
{
    asked_token = token;
    forced = force;
    baseline_taking = true;
    tallied = to_skip = 0;
}

void baseline_apply(int32_t *values)
{
    const baseline_level *each = baseline_levels;
    for (uint8_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (!text_is_log_ratio(i)) continue;
        if (values[i] != SENSOR_FAILED) values[i] -= each->level;
        each++;
    }
}

static uint16_t magnitude(int16_t value)
{
    return (uint16_t)(value < 0 ? -value : value);
}

static int16_t clip(int16_t value, int16_t least, int16_t most)
{
    return value < least ? least : value > most ? most : value;
}

#ifdef NOSE_SMELL_CONES
static const int16_t cones[][NOSE_BASELINE_COUNT] NOSE_FLASH = NOSE_SMELL_CONES;

/* Whether the window's mean, from the level or from the anchor, points at a known smell. */
static bool heads_for_a_smell(bool from_anchor)
{
    for (uint8_t smell = 0; smell < sizeof cones / sizeof *cones; smell++) {
        int32_t along = 0, square = 0;
        for (uint8_t i = 0; i < NOSE_BASELINE_COUNT; i++) {
            int16_t axis = (int16_t)NOSE_READ_WORD(&cones[smell][i]), change = clip(tallies[i].last, -DIRTY, DIRTY);
            if (!axis) continue;
            if (from_anchor) change = (int16_t)(change + baseline_levels[i].moved);
            change = (int16_t)(4 * change);
            along += (int32_t)change * axis;
            square += (int32_t)change * change;
        }
        int16_t length = (int16_t)(along >> 10);
        if (length > 0 && (int32_t)length * length > square) return true;
    }
    return false;
}
#else
#define heads_for_a_smell(from_anchor) false
#endif

static void follow(void)
{
    if (turn() == last_turn || heads_for_a_smell(false) || heads_for_a_smell(true)) return;
    last_turn = turn();
    for (uint8_t i = 0; i < NOSE_BASELINE_COUNT; i++) {
        baseline_level *each = &baseline_levels[i];
        int16_t mean = tallies[i].last;
        int16_t step = clip(mean, -STEP, NOSE_SMELL_RAISES_RS || mean < FAINT ? STEP : 8 * STEP);
        if (magnitude(mean) < CLOSE || magnitude((int16_t)(each->moved + step)) > FARTHEST) continue;
        each->level = (int16_t)(each->level + step);
        each->moved = (int16_t)(each->moved + step);
        store_unsaved |= STORE_BASELINE;
    }
}

static uint8_t adopt(void)
{
    baseline_taking = false;
    if (!forced && (baseline_air & SAMPLE_MOVING || worst_air >= AIR_DIRTIER)) {
        baseline_air = (uint8_t)((baseline_air & SAMPLE_MOVING) | worst_air);
        return CAUSE_BASELINE_REFUSED;
    }
    for (uint8_t i = 0; i < NOSE_BASELINE_COUNT; i++) {
        baseline_levels[i].level = (int16_t)(baseline_levels[i].level + tallies[i].last);
        baseline_levels[i].moved = 0;
    }
    store_unsaved |= STORE_BASELINE;
    baseline_token = asked_token;
    baseline_known = true;
    baseline_air = AIR_CLEAN;
    return CAUSE_TAKING_BASELINE;
}

static uint8_t close_window(void)
{
    bool near = true;
    baseline_air &= (uint8_t)~SAMPLE_MOVING;
    for (tally *each = tallies; each < tallies + NOSE_BASELINE_COUNT; each++) {
        each->last = (int16_t)(each->sum >> 4);
        /* A sixteenth of the jitter is four standard deviations of what noise alone would give. */
        if (magnitude((int16_t)(each->last - each->early)) > STILL + (each->jitter >> 4)) baseline_air |= SAMPLE_MOVING;
        if (magnitude(each->last) > NEAR) near = false;
    }
    if (baseline_taking) return adopt();
    if (baseline_known && (worst_opinion == OPINION_CLEAN || (worst_opinion == OPINION_UNSURE && near))) follow();
    return CAUSE_NONE;
}

static void add(tally *each, int16_t value)
{
    if (!tallied) *each = (tally){WINDOW / 2, 0, 0, value}; /* so that the mean is rounded */
    if (tallied == WINDOW / 2) each->early = (int16_t)(each->sum >> 3);
    each->sum += value;
    each->jitter = (uint16_t)(each->jitter + magnitude((int16_t)(value - each->last)));
    each->last = value;
}

uint8_t baseline_watch(const int32_t *values, uint8_t opinion)
{
    bool adding = !to_skip && !store_unsaved;
    int16_t lowest = 0, highest = 0;
    tally *each = tallies;
    for (uint8_t i = 0; i < RIG_CHANNEL_COUNT; i++) {
        if (!text_is_log_ratio(i)) continue;
        if (values[i] == SENSOR_FAILED) {
            baseline_taking = false;
            opinion = OPINION_NONE_YET;
            continue;
        }
        int16_t value = (int16_t)values[i];
        if (value < lowest) lowest = value;
        if (value > highest) highest = value;
        if (adding) add(each++, value);
    }
    uint8_t air = !baseline_known ? AIR_CLEAN
                  : opinion == OPINION_SMELL && highest - lowest > FAINT ? AIR_SMELL
                  : lowest < -DIRTY ? AIR_DIRTIER
                  : highest > NEAR ? AIR_CLEANER : AIR_CLEAN;
    baseline_air = (uint8_t)((baseline_air & SAMPLE_MOVING) | air);

    if (opinion == OPINION_NONE_YET) {
        tallied = to_skip = 0;
    } else if (to_skip) {
        to_skip--;
    } else if (adding) {
        if (!tallied || air > worst_air) worst_air = air;
        if (!tallied || opinion > worst_opinion) worst_opinion = opinion;
        to_skip = STRIDE - 1;
        tallied = (uint8_t)((tallied + 1) % WINDOW);
        if (!tallied) return close_window();
    }
    return baseline_taking ? CAUSE_TAKING_BASELINE : CAUSE_NONE;
}

#endif
