/* Arithmetic that the lx106 lacks and Debian's libgcc for it leaves to the ESP8266's ROM. */
#include <stdint.h>

#define HELPER __attribute__((used, weak))

HELPER uint64_t __muldi3(uint64_t a, uint64_t b)
{
    uint64_t product = 0;
    for (int bit = 0; bit < 64; bit++, b += b) product += product + ((int64_t)b < 0 ? a : 0);
    return product;
}

HELPER uint64_t __umulsidi3(uint32_t a, uint32_t b) { return __muldi3(a, b); }

HELPER uint32_t __udivsi3(uint32_t dividend, uint32_t divisor)
{
    uint32_t quotient = 0;
    for (int shift = 31; shift >= 0; shift--) {
        if (dividend >> shift < divisor) continue;
        dividend -= divisor << shift;
        quotient |= 1u << shift;
    }
    return quotient;
}

static uint32_t magnitude(int32_t value) { return value < 0 ? -(uint32_t)value : (uint32_t)value; }

HELPER int32_t __divsi3(int32_t dividend, int32_t divisor)
{
    uint32_t quotient = __udivsi3(magnitude(dividend), magnitude(divisor));
    return (dividend ^ divisor) < 0 ? -quotient : quotient;
}

HELPER uint32_t __umodsi3(uint32_t a, uint32_t b) { return a - __udivsi3(a, b) * b; }
HELPER int32_t __modsi3(int32_t a, int32_t b) { return a - __divsi3(a, b) * b; }
