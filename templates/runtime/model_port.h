/* Constants in flash, and hints on inlining. Private to the library. */
#ifndef MODEL_PORT_H
#define MODEL_PORT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#define MODEL_FLASH PROGMEM
#define MODEL_READ_U8(address) pgm_read_byte(address)
#define MODEL_READ_U16(address) pgm_read_word(address)
#define MODEL_READ_I16(address) ((int16_t)pgm_read_word(address))
#define MODEL_READ_U32(address) pgm_read_dword(address)
#else
#define MODEL_FLASH
#define MODEL_READ_U8(address) (*(address))
#define MODEL_READ_U16(address) (*(address))
#define MODEL_READ_I16(address) (*(address))
#define MODEL_READ_U32(address) (*(address))
#endif

/* SHARED is for a helper that is smaller called than copied, and INLINE for one that is worth copying. */
#ifdef __GNUC__
#define MODEL_SHARED static __attribute__((noinline, unused))
#define MODEL_INLINE static inline __attribute__((always_inline, unused))
#else
#define MODEL_SHARED static
#define MODEL_INLINE static inline
#endif

#endif
