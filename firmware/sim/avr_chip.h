/* An AVR in simavr, with its deepest stack tracked. */
#pragma once

#include <stdbool.h>

#include <sim_avr.h>

#define CHIP_HZ 16000000u

extern avr_t *chip;

/* Both end the program if they fail. */
void chip_create(const char *mcu);
void chip_load(const char *hex_path);

/* Runs one instruction, or sleeps until the next event. False once the chip has halted or crashed. */
bool chip_step(void);

unsigned chip_stack_bytes(void);

/* The first of simavr's peripherals of this kind. */
avr_io_t *chip_peripheral(const char *kind);

/* Puts the chip on the bench's I2C bus (avr_twi.c). */
void chip_twi_reset(void);
