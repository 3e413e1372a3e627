/* What the drivers need from a board. Pins have Arduino's numbers. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Counts of 5 V / 1024 on AVR; millivolts on ESP32. */
uint16_t board_analog_read(uint8_t pin);

void board_pin_drive(uint8_t pin, bool high);
void board_pin_pwm(uint8_t pin, uint8_t duty); /* out of 255 */
void board_pin_pull_up(uint8_t pin);
void board_pin_release(uint8_t pin); /* an input, with no pull-up */
bool board_pin_read(uint8_t pin);

/* One whole transfer each. False if the part does not answer, or the bus is held past a deadline.
 * A write of no bytes asks only whether a part has that address, and `bytes` may then be NULL. */
bool board_i2c_write(uint8_t address, const uint8_t *bytes, uint8_t count);
bool board_i2c_read(uint8_t address, uint8_t *bytes, uint8_t count);

/* Two words that a reset leaves alone, and that hold anything after power-on. */
extern uint32_t board_kept[2];

#ifdef __cplusplus
}
#endif
