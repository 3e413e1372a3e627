/* LAMDA's quick route: 16-bit positions, and a loop for each formula. It knows nothing of lessons.
 * A sample is a run of words: for each term its position, and then what its formula needs with it. */

#define MODEL_NOWHERE UINT16_MAX /* the position of a missing value */

/* `first` and `last` end the training range. Each step from `first` is whole + part / 65536. */
#if MODEL_FOR_SPEED
MODEL_INLINE
#else
MODEL_SHARED
#endif
uint16_t model_position(int16_t value, int16_t first, int16_t last, uint16_t origin, uint16_t whole, uint16_t part)
{
    if (value < first) return value == MODEL_MISSING ? MODEL_NOWHERE : 0;
    if (value > last) return MODEL_ONE;
    uint16_t steps = (uint16_t)((uint16_t)value - (uint16_t)first);
    return (uint16_t)(origin + steps * whole + model_scale(steps, part));
}

/* The same steps for a half-width that comes with the sample. */
MODEL_SHARED uint16_t model_half_width(uint16_t steps, uint16_t whole, uint16_t part)
{
    uint32_t width = (uint32_t)steps * whole + model_scale(steps, part);
    if (width > MODEL_MAX_WIDTH) return MODEL_MAX_WIDTH;
    return (uint16_t)width > MODEL_MIN_WIDTH ? (uint16_t)width : MODEL_MIN_WIDTH;
}

/* An interval's middle and half-width, from its ends in either order. */
MODEL_SHARED uint16_t model_span(uint16_t one, uint16_t other, uint16_t *half_width)
{
    uint16_t low = one < other ? one : other, high = one < other ? other : one, width = (high - low) >> 1;
    *half_width = width > MODEL_MIN_WIDTH ? width : MODEL_MIN_WIDTH;
    return high == MODEL_NOWHERE ? high : low + width;
}

MODEL_INLINE uint16_t model_distance(uint16_t one, uint16_t other)
{
    return one < other ? other - one : one - other;
}

/* Repeats the next block `count` times, with a counter of one byte where that is enough.
 * The test of `count` drops an unused block, and its tables, even at -O0. */
#if MODEL_TERM_COUNT < 256
#define MODEL_REPEAT(count) for (uint8_t left = (count); (count) != 0 && left; left--)
#else
#define MODEL_REPEAT(count) for (uint16_t left = (count); (count) != 0 && left; left--)
#endif

/* The loop for an adequacy of the distance and two half-widths: the sample's and the prototype's. */
#define MODEL_JOIN_INTERVALS(count, adequacy) \
    MODEL_REPEAT(count) { \
        uint16_t position = model_take(&sample), width = model_take(&sample); \
        uint16_t centre = model_next(&word), class_width = model_next(&word); \
        if (position == MODEL_NOWHERE) continue; \
        uint16_t membership = adequacy(model_distance(position, centre), width, class_width); \
        if (membership < needed) return 0; \
        model_join(&joint, membership); \
    }

/* One turn of the loop over equal triangles, with its constants in the code. */
MODEL_INLINE void model_join_triangles(
    model_joint *joint, const uint16_t **sample, const uint16_t **word, uint16_t reach, uint16_t sharpness)
{
    uint16_t position = model_take(sample), centre = model_next(word);
    if (position == MODEL_NOWHERE) return;
    model_join(joint, model_equal_triangles(model_distance(position, centre), reach, sharpness));
}

/* Only the min-max connective is unrolled, so the joint has a least membership. */
#define MODEL_JOIN_OR_GIVE_UP(reach, sharpness) \
    model_join_triangles(&joint, &sample, &word, reach, sharpness); \
    if (joint.least < needed) return 0;

/* Ranks the prototype at `word`. Gives up, with 0, at a membership under `needed`. */
MODEL_INLINE model_rank model_rank_quickly(const uint16_t *sample, const uint16_t *word, uint16_t needed, bool widths_given)
{
    model_joint joint = MODEL_NOTHING_JOINED;
    MODEL_REPEAT(MODEL_BINOMIAL_TERMS) {
        uint16_t position = model_take(&sample);
        if (MODEL_HAS_GENERAL_ROUTE) word++; /* the centre, which only that route reads */
        uint16_t least = model_next(&word), rise = model_next(&word);
        if (position == MODEL_NOWHERE) continue;
        model_join_cost(&joint, model_binomial_cost(position, least, rise));
    }
    MODEL_REPEAT(MODEL_GAUSSIAN_TERMS) {
        uint16_t position = model_take(&sample), centre = model_next(&word), sharpness = model_next(&word);
        if (position == MODEL_NOWHERE) continue;
        model_join_deviation(&joint, (uint32_t)model_distance(position, centre) * sharpness);
    }
    MODEL_JOIN_INTERVALS(MODEL_CRISP_TERMS, model_crisp)
    MODEL_JOIN_INTERVALS(MODEL_TRIANGULAR_TERMS, model_triangular)
    if (MODEL_UNROLLS && !widths_given) {
        MODEL_EACH_UNROLLED(MODEL_JOIN_OR_GIVE_UP)
    } else MODEL_REPEAT(MODEL_EQUAL_TRIANGLES_TERMS) {
        /* Their reach and sharpness; or with widths given, the sample's half-width and that of the prototypes. */
        uint16_t position = model_take(&sample), one = model_take(&sample), other = model_take(&sample);
        uint16_t centre = model_next(&word);
        if (position == MODEL_NOWHERE) continue;
        uint16_t distance = model_distance(position, centre);
        uint16_t membership = widths_given ? model_triangular(distance, one, other) : model_equal_triangles(distance, one, other);
        if (membership < needed) return 0;
        model_join(&joint, membership);
    }
    MODEL_REPEAT(MODEL_QUALITATIVE_TERMS) {
        uint16_t position = model_take(&sample), categories = model_take(&sample);
        const uint16_t *shares = word;
        word += categories;
        if (position == MODEL_NOWHERE) continue;
        uint16_t membership = position < categories ? MODEL_READ_U16(shares + position) : 0;
        if (membership < needed) return 0;
        model_join(&joint, membership);
    }
    return model_rank_of(joint);
}

/* The nearest class. Fills `scores` unless it is NULL. */
MODEL_INLINE uint8_t model_nearest(const uint16_t *sample, uint16_t *scores, bool widths_given)
{
    model_rank best = 0;
    uint8_t nearest = 0;
    uint16_t needed = 0;
    for (uint8_t label = 0; label < MODEL_CLASS_COUNT; label++) {
        model_rank rank = model_rank_quickly(sample, model_prototype(label), MODEL_PRUNES ? needed : 0, widths_given);
        if (scores) scores[label] = model_adequacy_of(rank);
        if (rank <= best) continue;
        best = rank;
        nearest = label;
        if (!MODEL_PRUNES || scores) continue;
        /* A class with a membership under this cannot pass `best`, even if another one is FULL. */
        uint16_t shortfall = MODEL_FULL - model_adequacy_of(best);
        shortfall += model_scale(shortfall, MODEL_EXIGENCY_ODDS) + 1;
        needed = shortfall < MODEL_FULL ? MODEL_FULL - shortfall : 0;
    }
    return nearest;
}

/* The answer for a sample with every term missing. */
MODEL_INLINE uint8_t model_score_nothing(uint16_t *scores)
{
    for (uint8_t label = 0; scores && label < MODEL_CLASS_COUNT; label++) scores[label] = 0;
    return 0;
}
