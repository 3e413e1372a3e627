/* Fixed-point steps. For each, avr-gcc would call a 32-bit routine or reload a pointer, so it has an AVR form. */

/* Reads a word of flash, and steps past it. */
MODEL_INLINE uint16_t model_next(const uint16_t **word)
{
    uint16_t value;
#ifdef __AVR_HAVE_MUL__
    __asm__("lpm %A0, Z+ \n lpm %B0, Z+ \n" : "=&r"(value), "+z"(*word));
#else
    value = MODEL_READ_U16((*word)++);
#endif
    return value;
}

/* The same in RAM. */
MODEL_INLINE uint16_t model_take(const uint16_t **word)
{
    uint16_t value;
#ifdef __AVR_HAVE_MUL__
    __asm__("ld %A0, X+ \n ld %B0, X+ \n" : "=&r"(value), "+x"(*word) : : "memory");
#else
    value = *(*word)++;
#endif
    return value;
}

/* value * fraction / 65536, rounded. */
MODEL_INLINE uint16_t model_scale(uint16_t value, uint16_t fraction)
{
    uint16_t high;
#ifdef __AVR_HAVE_MUL__
    uint8_t low;
    __asm__("mul %A2, %A3 \n mov %1, r1 \n mul %B2, %B3 \n movw %A0, r0 \n"
            "mul %A2, %B3 \n add %1, r0 \n adc %A0, r1 \n clr r1 \n adc %B0, r1 \n"
            "mul %B2, %A3 \n add %1, r0 \n adc %A0, r1 \n clr r1 \n adc %B0, r1 \n"
            "lsl %1 \n adc %A0, r1 \n adc %B0, r1 \n"
            : "=&r"(high), "=&r"(low) : "r"(value), "r"(fraction));
#else
    high = (uint16_t)(((uint32_t)value * fraction + 0x8000u) >> 16);
#endif
    return high;
}

/* The same, less the product of the two low bytes. */
MODEL_INLINE uint16_t model_scale_roughly(uint16_t value, uint16_t fraction)
{
    uint16_t high;
#ifdef __AVR_HAVE_MUL__
    uint8_t low;
    __asm__("ldi %1, 128 \n mul %B2, %B3 \n movw %A0, r0 \n"
            "mul %A2, %B3 \n add %1, r0 \n adc %A0, r1 \n clr r1 \n adc %B0, r1 \n"
            "mul %B2, %A3 \n add %1, r0 \n adc %A0, r1 \n clr r1 \n adc %B0, r1 \n"
            : "=&r"(high), "=&d"(low) : "r"(value), "r"(fraction));
#else
    high = (uint16_t)(((uint32_t)value * fraction - (value & 255u) * (fraction & 255u) + 0x8000u) >> 16);
#endif
    return high;
}

/* value * factor / 256, which must fit. */
MODEL_INLINE uint16_t model_magnify(uint16_t value, uint16_t factor)
{
    uint16_t middle;
#ifdef __AVR_HAVE_MUL__
    __asm__("mul %A1, %A2 \n mov %A0, r1 \n mul %B1, %B2 \n mov %B0, r0 \n"
            "mul %A1, %B2 \n add %A0, r0 \n adc %B0, r1 \n"
            "mul %B1, %A2 \n add %A0, r0 \n adc %B0, r1 \n clr r1 \n"
            : "=&r"(middle) : "r"(value), "r"(factor));
#else
    middle = (uint16_t)((uint32_t)value * factor >> 8);
#endif
    return middle;
}

/* A table in flash that falls by under 256 an entry, at 256ths of an entry. */
MODEL_INLINE uint16_t model_interpolate(const uint16_t *table, uint16_t at)
{
    uint16_t value;
#ifdef __AVR_HAVE_MUL__
    __asm__("add r30, %B2 \n adc r31, r1 \n add r30, %B2 \n adc r31, r1 \n"
            "lpm %A0, Z+ \n lpm %B0, Z+ \n lpm r0, Z \n neg r0 \n add r0, %A0 \n"
            "mul r0, %A2 \n lsl r0 \n sbc %A0, r1 \n clr r1 \n sbc %B0, r1 \n"
            : "=&r"(value), "+&z"(table) : "r"(at));
#else
    value = MODEL_READ_U16(table + (at >> 8));
    value -= ((value - MODEL_READ_U16(table + (at >> 8) + 1)) * (at & 255) + 128) >> 8;
#endif
    return value;
}

/* part / whole, which is at most 1, as a fraction of 65536 that is cut to its top `precision` bits. */
MODEL_INLINE uint16_t model_quotient(uint16_t part, uint16_t whole, uint8_t precision)
{
    const uint16_t unit = (uint16_t)(1u << (16 - precision));
    uint16_t bits = unit; /* on AVR, the loop ends when this bit is shifted out */
#ifdef __AVR_HAVE_MUL__
    __asm__("1: lsl %A1 \n rol %B1 \n brcs 2f \n cp %A1, %A2 \n cpc %B1, %B2 \n brcs 3f \n"
            "2: sub %A1, %A2 \n sbc %B1, %B2 \n clc \n"
            "3: rol %A0 \n rol %B0 \n brcc 1b \n com %A0 \n com %B0 \n"
            : "+&r"(bits), "+&r"(part) : "r"(whole));
#else
    bits = part < whole ? (uint16_t)(((uint32_t)part << precision) / whole) : 0xFFFFu;
#endif
    return (uint16_t)((unsigned)bits * unit);
}
