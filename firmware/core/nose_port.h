/* Constants in flash. */
#pragma once

#include <stdint.h>

#ifdef __AVR__
#include <avr/pgmspace.h>
#define NOSE_FLASH PROGMEM
#define NOSE_READ(address) pgm_read_byte(address)
#define NOSE_READ_WORD(address) pgm_read_word(address)
#else
#define NOSE_FLASH
#define NOSE_READ(address) (*(const uint8_t *)(address))
#define NOSE_READ_WORD(address) (*(address))
#endif
