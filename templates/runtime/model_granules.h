/* A feature's memberships in its three granules, from its row of model_granule_table. */

/* 255 exp(-u^2 / 2) at every eighth of a standard deviation. */
static const uint8_t model_bell[] MODEL_FLASH = {
    255, 253, 247, 238, 225, 210, 192, 174, 155, 135, 117, 99, 83, 68, 55, 44, 35, 27, 20, 15, 11, 8, 6, 4, 3, 2, 1, 1,
    1, 0
};

static uint8_t model_membership(const model_granules *granules, uint16_t distance)
{
    const uint32_t parts =
        ((uint32_t)distance * MODEL_READ_U16(&granules->gain)) >> MODEL_READ_U8(&granules->shift);
    if (parts >= (sizeof model_bell - 1) * 32) return 0;

    const uint8_t *step = &model_bell[(uint16_t)parts / 32];
    const uint8_t level = MODEL_READ_U8(step);
    const uint8_t fall = (uint8_t)(level - MODEL_READ_U8(step + 1));
    return (uint8_t)(level - (fall * ((uint8_t)parts % 32u) + 16u) / 32u);
}

void model_granulate_feature(uint8_t feature, int16_t value, uint8_t *memberships)
{
    const model_granules *granules = &model_granule_table[feature];
    const int16_t low = MODEL_READ_I16(&granules->low);
    const int16_t high = MODEL_READ_I16(&granules->high);
    const uint16_t mean = MODEL_READ_U16(&granules->mean);
    const uint8_t zoom = MODEL_READ_U8(&granules->zoom);
    const uint16_t clamped = (uint16_t)(value < low ? low : value > high ? high : value);
    const uint16_t above_low = (uint16_t)((uint16_t)(clamped - (uint16_t)low) << zoom);
    const uint16_t below_high = (uint16_t)((uint16_t)((uint16_t)high - clamped) << zoom);
    const uint16_t from_mean = (uint16_t)(above_low > mean ? above_low - mean : mean - above_low);

    memberships[0] = model_membership(granules, above_low);
    memberships[1] = model_membership(granules, from_mean);
    memberships[2] = model_membership(granules, below_high);
}

void model_granulate(const int16_t *features, uint8_t *memberships)
{
    for (unsigned feature = 0; feature < MODEL_FEATURE_COUNT; feature++) {
        model_granulate_feature((uint8_t)feature, features[feature], &memberships[3 * feature]);
    }
}
