/* What the portable core needs from a board. Each board family implements it once. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The board calls the first once and the second for ever. Between calls it feeds its watchdog, and may
 * sleep for a millisecond if no byte waits. */
void nose_begin(void);
void nose_poll(void);

/* Both wrap. */
uint32_t board_millis(void);
uint32_t board_micros(void);

/* 115,200 baud, 8N1. The receive buffer holds at least 63 bytes. */
int16_t board_serial_read(void); /* -1 when nothing waits */
void board_serial_write(uint8_t byte);

/* BOARD_STORE_BYTES bytes that survive a power cut; 0xFF when new. A write may take 4 ms, and is
 * durable only once committed. */
#define BOARD_STORE_BYTES 1024u
uint8_t board_store_read(uint16_t address);
void board_store_write(uint16_t address, uint8_t byte);
void board_store_commit(void);

#ifdef __cplusplus
}
#endif
