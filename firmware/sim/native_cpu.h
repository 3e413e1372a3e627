/* What firmware that was compiled for this machine may call. It is a shared library with setup() and loop(). */
#pragma once

#include "bench.h"

void setup(void);
void loop(void);

/* Time is virtual, and passes only here. */
void native_spend(uint32_t ns);
uint64_t native_uptime_ns(void);

int native_serial_waiting(void);
int native_serial_read(void);
void native_serial_write(uint8_t byte);

void native_pin_drive(unsigned pin, int level); /* as cpu_pin() gives it */
double native_millivolts(unsigned pin);
bool native_i2c(uint8_t header, uint8_t *bytes, unsigned count);
