/* The MQ-7's cycle. The sensor is read at the end of each low phase, and that value is held until the next. */
#pragma once

#include <stdint.h>

void heater_begin(void);
void heater_poll(void);
uint32_t heater_first_cycle_ms(void); /* that remain; 0 once it is over */

/* Given the latest value of cycled channel number `slot`, returns the one to report. */
int32_t heater_hold(uint8_t slot, int32_t value);
