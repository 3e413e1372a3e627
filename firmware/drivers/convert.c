#include "convert.h"

#include "sensors.h"

#define ONE 65536ul

/* Bit by bit: 64-bit arithmetic costs an AVR twice the flash. */
uint32_t convert_ratio(uint32_t a, uint32_t b, uint32_t c, uint32_t d)
{
    uint32_t high = c, low = a;
    for (uint8_t bits = 32; bits; bits--) {
        if (low & 1) high += b;
        low >>= 1;
        if (high & 1) low |= 0x80000000ul;
        high >>= 1;
    }
    if (high >= d) return INT32_MAX;
    for (uint8_t bits = 32; bits; bits--) {
        high <<= 1;
        if (low & 0x80000000ul) high |= 1;
        low <<= 1;
        if (high >= d) {
            high -= d;
            low |= 1;
        }
    }
    if (low >= INT32_MAX) return INT32_MAX;
    return low + (2 * high + (low & 1) > d);
}

/* 65536 log2(x), for x > 0. Each squaring of the mantissa gives one more bit. */
static int32_t log2_of(uint32_t x)
{
    int32_t result = 31;
    for (; !(x & 0x80000000ul); x <<= 1) result--;
    for (uint8_t bits = 16; bits; bits--) {
        x = (uint32_t)(uint16_t)(x >> 16) * (uint16_t)(x >> 16);
        result *= 2;
        if (x & 0x80000000ul) result++;
        else x <<= 1;
    }
    return result;
}

static int32_t thousand_ln(int32_t log2)
{
    return log2 < 0 ? SENSOR_FAILED : (int32_t)convert_ratio((uint32_t)log2, 693147ul, 0, 1000 * ONE);
}

/* The test of RIG_FORMULAS lets the compiler drop what this rig does not use. */
#define IS(name) (RIG_FORMULAS >> (name) & 1 && how->formula == (name))

int32_t convert(const conversion *how, int32_t value)
{
    if (IS(FORMULA_AS_READ) || value == SENSOR_FAILED) return value;
    if (IS(FORMULA_LOG_OF_OHMS)) {
        return value > 0 ? thousand_ln(log2_of((uint32_t)value) - (int32_t)how->a) : SENSOR_FAILED;
    }
    uint32_t x = (uint32_t)value << 8, rest = how->supply - x;
    if (x < how->low || x > how->high) return SENSOR_FAILED;
    if (IS(FORMULA_SCALED)) return (int32_t)convert_ratio(x, how->a, 0, how->b);
    if (IS(FORMULA_RESISTANCE)) return (int32_t)convert_ratio(rest, how->a, 0, x);
    if (IS(FORMULA_RELOADED)) {
        uint32_t ratio = convert_ratio(rest, how->a, 0, x);
        return ratio > INT32_MAX - ONE ? 0 : (int32_t)convert_ratio(ONE / 256, how->b, 0, ratio + ONE);
    }
    if (IS(FORMULA_LOG_RATIO)) return thousand_ln(log2_of(rest) - log2_of(x) + (int32_t)how->a);
    return SENSOR_FAILED;
}
