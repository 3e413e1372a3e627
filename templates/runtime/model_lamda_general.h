/* LAMDA's general route: it reads the table model_terms, through the macros MODEL_TERM_*.
 * Positions have 32 bits, and may lie outside the training range, as a taught class may. */

#define MODEL_REACH 2097152l   /* positions are within +-REACH */
#define MODEL_ABSENT INT32_MIN /* the position of a missing value */
#define MODEL_MIN_RHO 64       /* a binomial's centre stays this far within the range */
#define MODEL_TRAINED_ROWS 32u /* what a trained centre counts for against a lesson */

/* Whether a sample can bring half-widths here: as an argument, or as the ends of a pair. */
#define MODEL_WIDTHS_GIVEN (MODEL_TAKES_WIDTHS && !MODEL_HAS_QUICK_ROUTE)
#define MODEL_OWN_WIDTHS (MODEL_WIDTHS_GIVEN || MODEL_HAS_PAIRS)
#define MODEL_HAS_NUMBERS (MODEL_QUALITATIVE_TERMS < MODEL_TERM_COUNT)

MODEL_SHARED int32_t model_clip(int32_t value, int32_t low, int32_t high)
{
    return value < low ? low : value > high ? high : value;
}

/* Half the sum, rounded down. */
MODEL_INLINE int32_t model_middle(int32_t one, int32_t other)
{
    return (int32_t)((uint32_t)(one + other + 4 * MODEL_REACH) >> 1) - 2 * MODEL_REACH;
}

/* The distance between two positions, up to ONE. */
MODEL_SHARED uint16_t model_gap(int32_t one, int32_t other)
{
    uint32_t gap = (uint32_t)(one < other ? other - one : one - other);
    return gap < MODEL_ONE ? (uint16_t)gap : MODEL_ONE;
}

static inline int32_t model_stretch(const model_axis *axis, uint16_t steps)
{
    uint32_t gain = MODEL_READ_U32(&axis->gain);
    uint32_t length = (uint32_t)steps * (uint16_t)(gain >> 16) + model_scale(steps, (uint16_t)gain);
    return length < MODEL_REACH - MODEL_ONE ? (int32_t)length : MODEL_REACH - (int32_t)MODEL_ONE;
}

static inline int32_t model_locate(const model_axis *axis, const int16_t *features)
{
    int16_t value = features[MODEL_READ_U8(&axis->feature)], anchor = MODEL_READ_I16(&axis->anchor);
    if (value == MODEL_MISSING) return MODEL_ABSENT;
    uint16_t steps = (uint16_t)((uint16_t)value - (uint16_t)anchor);
    int32_t length = model_stretch(axis, value < anchor ? (uint16_t)-steps : steps);
    return (int32_t)MODEL_READ_U16(&axis->origin) + (value < anchor ? -length : length);
}

static inline int32_t model_locate_mean(const model_axis *axis, const model_lesson *lesson)
{
    int32_t position = model_locate(axis, lesson->centre);
    if (position == MODEL_ABSENT) return position;
    uint32_t gain = MODEL_READ_U32(&axis->gain) >> 8;
    uint8_t fraction = lesson->fraction[MODEL_READ_U8(&axis->feature)];
    return position + (uint16_t)(fraction * gain >> 16) - (uint16_t)(128 * gain >> 16);
}

static inline int32_t model_locate_taught(const model_term *term, const model_lesson *lesson)
{
    int32_t position = model_locate_mean(term->axes, lesson);
    if (position == MODEL_ABSENT) return position;
    if (MODEL_HAS_PAIRS) {
        int32_t upper = model_locate_mean(term->axes + 1, lesson);
        if (upper == MODEL_ABSENT) return upper;
        position = model_middle(position, upper);
    }
    return model_clip(position, -MODEL_REACH, MODEL_REACH);
}

/* A term of the sample. A model with no OWN_WIDTHS saves the stack that they would take. */
typedef struct {
    int32_t position;
#if MODEL_OWN_WIDTHS
    uint16_t width; /* 0 if the sample brings none */
#define MODEL_WIDTH_AT(point) (point)->width
#define MODEL_SET_WIDTH(point, value) (point)->width = (uint16_t)(value)
#else
#define MODEL_WIDTH_AT(point) 0
#define MODEL_SET_WIDTH(point, value) (void)(value)
#endif
} model_point;

MODEL_SHARED void model_place_any(
    const model_term *term, const int16_t *features, const uint16_t *half_widths, const model_lessons *lessons, model_point *point)
{
    const model_axis *axis = term->axes;
    uint8_t code_count = MODEL_TERM_CODE_COUNT(term);
    if (code_count || !MODEL_HAS_NUMBERS) {
        int16_t value = features[MODEL_READ_U8(&axis->feature)];
        uint16_t place = model_category(value, MODEL_TERM_FIRST_CODE(term), code_count);
        point->position = place == UINT16_MAX ? MODEL_ABSENT : place;
        return;
    }
    int32_t position = point->position = model_locate(axis, features);
    if (position == MODEL_ABSENT) return;

    /* Samples are clipped to a range that takes in every lesson. */
    int32_t low = -(int32_t)MODEL_TERM_BELOW(term), high = (int32_t)MODEL_ONE + (int32_t)MODEL_TERM_ABOVE(term);
    for (uint8_t slot = 0; lessons && slot != MODEL_LESSON_SLOTS && model_slots(lessons)[slot].rows; slot++) {
        int32_t taught = model_locate_taught(term, &model_slots(lessons)[slot]);
        if (taught == MODEL_ABSENT) continue;
        if (taught < low) low = taught;
        if (taught > high) high = taught;
    }
    point->position = position = model_clip(position, low, high);
    MODEL_SET_WIDTH(point, 0);
    if (MODEL_WIDTHS_GIVEN && half_widths) {
        int32_t width = model_stretch(axis, half_widths[MODEL_READ_U8(&axis->feature)]);
        MODEL_SET_WIDTH(point, model_clip(width, MODEL_MIN_WIDTH, MODEL_MAX_WIDTH));
    }
    if (!MODEL_HAS_PAIRS || MODEL_READ_U8(&(axis + 1)->feature) == MODEL_READ_U8(&axis->feature)) return;
    int32_t upper = point->position = model_locate(axis + 1, features);
    if (upper == MODEL_ABSENT) return;
    upper = model_clip(upper, low, high);
    point->position = model_middle(position, upper);
    MODEL_SET_WIDTH(point, model_clip(model_gap(position, upper) >> 1, MODEL_MIN_WIDTH, MODEL_MAX_WIDTH));
}

/* The binomial is defined within the range; overshooting it by another amount than the centre costs extra. */
static inline uint16_t model_far_binomial_cost(int32_t position, int32_t centre)
{
    uint16_t x = (uint16_t)model_clip(position, 0, MODEL_ONE);
    uint16_t rho = (uint16_t)model_clip(centre, MODEL_MIN_RHO, MODEL_ONE - MODEL_MIN_RHO);
    bool is_high = rho > MODEL_ONE / 2;
    if (is_high) rho = MODEL_ONE - rho;
    uint16_t least = model_cost_of(MODEL_FULL - (rho >> 1)), rise = model_cost_of((rho >> 1) - 1) - least;
    uint16_t cost = model_binomial_cost(x, least, (rise & 0xFFFEu) | is_high);
    uint16_t extra = model_gap(position - x, centre - model_clip(centre, 0, MODEL_ONE)) >> 1;
    return extra < MODEL_MAX_COST - cost ? cost + extra : MODEL_MAX_COST;
}

/* What follows the centre in a prototype: the class's sharpness or half-width. */
#define MODEL_SHAPE(word) MODEL_READ_U16((word) + 1 + MODEL_IS_WIDE)

/* `lesson` is the class's own, or NULL. */
MODEL_SHARED model_rank model_rank_any(const model_point *point, uint8_t label, const model_lesson *lesson)
{
    bool is_trained = !MODEL_LESSON_SLOTS || label < MODEL_CLASS_COUNT;
    const uint16_t *prototype = model_prototype(is_trained ? label : (uint8_t)MODEL_CLASS_COUNT);
    /* The lesson's share of the centre, in 256ths. */
    uint16_t pull = lesson && is_trained ? (uint16_t)(lesson->rows * 256u) / (lesson->rows + MODEL_TRAINED_ROWS) : 256;
    model_joint joint = MODEL_NOTHING_JOINED;
    for (const model_term *term = model_terms; term < model_terms + MODEL_TERM_COUNT; term++, point++) {
        if (point->position == MODEL_ABSENT) continue;
        const uint16_t *word = prototype + MODEL_TERM_COLUMN(term);
        uint8_t code_count = MODEL_TERM_CODE_COUNT(term);
        if (code_count || !MODEL_HAS_NUMBERS) {
            model_join(&joint, point->position < code_count ? MODEL_READ_U16(word + point->position) : 0);
            continue;
        }
        int32_t centre = MODEL_READ_U16(word) + (MODEL_IS_WIDE ? 65536l * MODEL_READ_I16((const int16_t *)word + 1) : 0);
        int32_t taught = MODEL_LESSON_SLOTS && lesson ? model_locate_taught(term, lesson) : MODEL_ABSENT;
        if (taught != MODEL_ABSENT) {
            uint32_t sum = (uint32_t)(centre + MODEL_REACH) * (256 - pull) + (uint32_t)(taught + MODEL_REACH) * pull;
            centre = (int32_t)(sum >> 8) - MODEL_REACH;
        }
        uint16_t distance = model_gap(point->position, centre);
        uint16_t usual = MODEL_TERM_WIDTH(term), width = MODEL_WIDTH_AT(point) ? MODEL_WIDTH_AT(point) : usual;
        switch (MODEL_TERM_FORMULA(term)) { /* each `if` drops the code of a formula that no term has */
        case MODEL_FOR_BINOMIAL:
            if (MODEL_BINOMIAL_TERMS) model_join_cost(&joint, model_far_binomial_cost(point->position, centre));
            break;
        case MODEL_FOR_GAUSSIAN:
            if (MODEL_GAUSSIAN_TERMS) model_join_deviation(&joint, (uint32_t)distance * MODEL_SHAPE(word));
            break;
        case MODEL_FOR_CRISP:
            if (MODEL_CRISP_TERMS) model_join(&joint, model_crisp(distance, width, MODEL_SHAPE(word)));
            break;
        case MODEL_FOR_TRIANGULAR:
            if (MODEL_TRIANGULAR_TERMS) model_join(&joint, model_triangular(distance, width, MODEL_SHAPE(word)));
            break;
        case MODEL_FOR_EQUAL_TRIANGLES:
            if (!MODEL_EQUAL_TRIANGLES_TERMS) break;
            model_join(&joint, MODEL_WIDTHS_GIVEN && MODEL_WIDTH_AT(point) ? model_triangular(distance, width, usual)
                : model_equal_triangles(distance, 2 * usual, MODEL_TERM_SHARPNESS(term)));
            break;
        default:
            break;
        }
    }
    return model_rank_of(joint);
}

/* The nearest class, taught ones included. Every pointer but `features` may be NULL. */
MODEL_SHARED uint8_t model_score_any(
    const int16_t *features, const uint16_t *half_widths, const model_lessons *lessons, uint16_t *scores)
{
    model_point points[MODEL_TERM_COUNT];
    bool any = false;
    for (uint16_t i = 0; i < MODEL_TERM_COUNT; i++) {
        model_place_any(&model_terms[i], features, half_widths, lessons, &points[i]);
        any |= points[i].position != MODEL_ABSENT;
    }
    model_rank best = 0;
    uint8_t nearest = 0, count = MODEL_LESSON_SLOTS ? model_class_count(lessons) : (uint8_t)MODEL_CLASS_COUNT;
    for (uint8_t label = 0; label < count; label++) {
        model_rank rank = any ? model_rank_any(points, label, model_lesson_of(lessons, label)) : 0;
        if (scores) scores[label] = any ? model_adequacy_of(rank) : 0;
        if (rank <= best) continue;
        best = rank;
        nearest = label;
    }
    return nearest;
}
