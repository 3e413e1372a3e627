/* QEMU's RISC-V virt and Xtensa lx60 machines, with no C library. */
#pragma once

#include <stdint.h>

void machine_send(uint8_t byte);
int16_t machine_receive(void); /* -1 when nothing waits */
uint32_t machine_stack_bytes(void); /* the most that were ever written */

/* The program supplies this; it runs if main() returns. */
void machine_exit(void);
