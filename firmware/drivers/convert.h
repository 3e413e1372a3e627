/* From what a driver read to a channel's unit, in 32-bit integers. */
#pragma once

#include <stdint.h>

/* With x as 256 times the driver's value, a sensor has (supply - x) / x times the resistance of its load. */
enum formula {
    FORMULA_AS_READ,
    FORMULA_SCALED,     /* x * a / b */
    FORMULA_RESISTANCE, /* a is the load in ohms */
    FORMULA_RELOADED,   /* as if on another load: a / 65536 is ours over that, and b / 256 the full scale */
    FORMULA_LOG_RATIO,  /* 1000 ln(ohms); a is 65536 log2(load) */
    FORMULA_LOG_OF_OHMS /* the same, of a value that is ohms times a power of ten; a is 65536 log2(that) */
};

typedef struct {
    uint8_t formula;
    uint32_t low, high; /* of x; outside them the sensor has failed */
    uint32_t supply;    /* x if the sensor had no resistance */
    uint32_t a, b;
} conversion;

int32_t convert(const conversion *how, int32_t value);

/* (a * b + c) / d, halves to even, at most INT32_MAX. b, c and d are below 2^31. */
uint32_t convert_ratio(uint32_t a, uint32_t b, uint32_t c, uint32_t d);
