/* LAMDA's number formats, and the conversions between memberships and costs. */

#define MODEL_ONE 65534u      /* a position is a value within its training range, 0..ONE */
#define MODEL_FULL 32767u     /* a membership is in 0..FULL */
#define MODEL_MAX_COST 61440u /* a cost is -log2 of a membership, in 4096ths */
#define MODEL_MIN_WIDTH 512u  /* a half-width is in the unit of positions */
#define MODEL_MAX_WIDTH 32767u

MODEL_INLINE uint16_t model_membership_inline(uint16_t cost)
{
    /* 2^-(i/16) */
    static const uint16_t powers[] MODEL_FLASH = {
        32768, 31379, 30048, 28774, 27554, 26386, 25268, 24196, 23170, 22188, 21247, 20347, 19484, 18658, 17867, 17109,
        16384
    };
    uint8_t high = (uint8_t)(cost >> 8);
    const uint16_t *entry = &powers[high & 15];
    uint16_t power = model_next(&entry);
    power -= model_scale_roughly(power - model_next(&entry), (uint16_t)(cost << 8));
    for (; high >= 16; high -= 16) power >>= 1;
    return power - 1;
}

static inline uint16_t model_membership_of(uint16_t cost)
{
    return model_membership_inline(cost);
}

static inline uint16_t model_cost_of(uint16_t membership)
{
    /* 1 - log2(1 + i/64) */
    static const uint16_t logarithms[] MODEL_FLASH = {
        4096, 4004, 3914, 3825, 3738, 3651, 3566, 3483, 3400, 3318, 3238, 3159, 3080, 3003, 2927, 2852, 2777, 2704,
        2631, 2560, 2489, 2419, 2350, 2282, 2214, 2147, 2081, 2016, 1951, 1888, 1824, 1762, 1700, 1639, 1578, 1518,
        1459, 1400, 1342, 1284, 1227, 1170, 1114, 1059, 1004, 950, 896, 842, 789, 737, 684, 633, 582, 531, 481, 431,
        381, 332, 284, 235, 188, 140, 93, 46, 0
    };
    uint16_t value = membership + 1, cost = 0;
    for (; value < 0x8000u; value <<= 1) cost += 4096;
    return cost + model_interpolate(logarithms, (value >> 1) & 0x3FFF) - 4096;
}
