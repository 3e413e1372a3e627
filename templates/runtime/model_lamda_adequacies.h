/* LAMDA's marginal adequacies: how well one term of a sample fits one prototype. */

/* Binomial: rho^x (1 - rho)^(1 - x). Its cost is `least` at one end and linear in x: at 0, unless `rise` is odd. */
MODEL_INLINE uint16_t model_binomial_cost(uint16_t x, uint16_t least, uint16_t rise)
{
    if (rise & 1) x = (uint16_t)~x;
    return least + model_scale_roughly(rise, x);
}

/* Gaussian: `deviation` is the distance times the prototype's sharpness. The cost fits if that is under 2^27. */
MODEL_INLINE uint16_t model_near_gaussian_cost(uint32_t deviation)
{
    uint16_t root = (uint16_t)((uint16_t)(deviation >> 16) * 32u) | (uint8_t)(deviation >> 8) >> 3;
    return model_scale(root, root);
}

/* (1 - distance) / 2, as a membership. */
MODEL_INLINE uint16_t model_nearness(uint16_t distance)
{
    return (uint16_t)~distance >> 2;
}

/* Crisp intervals, from their half-widths: (intersection / union + 1 - gap) / 2. */
static inline uint16_t model_crisp(uint16_t distance, uint16_t width, uint16_t other)
{
    uint16_t reach = width + other, narrow = width < other ? width : other, wide = reach - narrow;
    if (distance >= reach) return model_nearness(distance - reach);
    if (distance > wide - narrow) {
        narrow = (reach - distance) >> 1;
        wide = distance + narrow;
    }
    return model_nearness(0) + (model_quotient(narrow, wide, MODEL_QUOTIENT_BITS) >> 2);
}

/* Triangles: (intersection / union + 1 - distance) / 2. Where their sides cross once, the first part is
 * t^2 / (2 - t^2) / 2, with t = 1 - apart. `apart` is their distance, in 65536ths of their summed half-widths. */
MODEL_INLINE uint16_t model_crossing_overlap(uint16_t apart)
{
    static const uint16_t overlaps[] MODEL_FLASH = {
        16384, 16130, 15882, 15638, 15399, 15164, 14933, 14707, 14485, 14267, 14053, 13842, 13636, 13433, 13233, 13037,
        12845, 12655, 12469, 12286, 12106, 11929, 11755, 11584, 11416, 11250, 11087, 10927, 10769, 10614, 10461, 10310,
        10162, 10016, 9873, 9731, 9592, 9455, 9320, 9186, 9055, 8926, 8799, 8673, 8550, 8428, 8308, 8189, 8073, 7958,
        7844, 7732, 7622, 7513, 7406, 7300, 7196, 7093, 6992, 6892, 6793, 6696, 6599, 6505, 6411, 6319, 6228, 6138,
        6049, 5962, 5875, 5790, 5706, 5623, 5541, 5460, 5380, 5301, 5223, 5146, 5070, 4995, 4921, 4848, 4776, 4705,
        4634, 4565, 4496, 4428, 4361, 4295, 4230, 4165, 4102, 4039, 3977, 3915, 3855, 3795, 3736, 3677, 3619, 3562,
        3506, 3450, 3395, 3341, 3287, 3234, 3182, 3130, 3079, 3029, 2979, 2929, 2881, 2833, 2785, 2738, 2692, 2646,
        2601, 2556, 2512, 2468, 2425, 2383, 2341, 2299, 2258, 2217, 2177, 2138, 2099, 2060, 2022, 1985, 1947, 1911,
        1874, 1839, 1803, 1768, 1734, 1700, 1666, 1633, 1600, 1568, 1536, 1505, 1474, 1443, 1413, 1383, 1353, 1324,
        1295, 1267, 1239, 1212, 1184, 1158, 1131, 1105, 1079, 1054, 1029, 1004, 980, 956, 932, 909, 886, 863, 841, 819,
        798, 776, 755, 735, 714, 694, 675, 655, 636, 618, 599, 581, 563, 546, 529, 512, 495, 479, 463, 447, 432, 416,
        402, 387, 373, 359, 345, 332, 319, 306, 293, 281, 269, 257, 246, 234, 224, 213, 202, 192, 183, 173, 164, 155,
        146, 137, 129, 121, 113, 106, 99, 92, 85, 78, 72, 66, 61, 55, 50, 45, 41, 36, 32, 28, 25, 21, 18, 15, 13, 10, 8,
        6, 5, 3, 2, 1, 1, 0, 0
    };
    return model_interpolate(overlaps, apart);
}

static inline uint16_t model_overlap(uint16_t distance, uint16_t width, uint16_t other)
{
    uint16_t reach = width + other, narrow = width < other ? width : other, excess = reach - 2 * narrow;
    uint16_t apart = model_quotient(distance, reach, MODEL_QUOTIENT_BITS);
    if (distance >= excess) return model_crossing_overlap(apart);
    /* The narrow base lies within the wide one: the intersection is narrow (1 - distance^2 / (reach excess)). */
    uint16_t inside = model_quotient(distance, excess, MODEL_QUOTIENT_BITS);
    uint16_t common = narrow - model_scale(narrow, model_scale(apart, inside));
    return model_quotient(common, reach - common, MODEL_QUOTIENT_BITS) >> 2;
}

MODEL_INLINE uint16_t model_triangular(uint16_t distance, uint16_t width, uint16_t other)
{
    uint16_t nearness = model_nearness(distance);
    return distance < width + other ? nearness + model_overlap(distance, width, other) : nearness;
}

/* With one width for sample and prototypes, `sharpness` takes the place of a division by `reach`. */
MODEL_INLINE uint16_t model_equal_triangles(uint16_t distance, uint16_t reach, uint16_t sharpness)
{
    uint16_t nearness = model_nearness(distance);
    if (distance >= reach) return nearness;
    return nearness + model_crossing_overlap(model_magnify(distance, sharpness));
}

/* Qualitative: the place of `value` among `count` codes, `count` for a new category, or UINT16_MAX if it is missing. */
static inline uint16_t model_category(int16_t value, uint16_t first, uint8_t count)
{
    if (value == MODEL_MISSING) return UINT16_MAX;
    uint8_t place = 0;
    while (place < count && MODEL_READ_I16(&model_codes[first + place]) != value) place++;
    return place;
}
