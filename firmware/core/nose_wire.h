/* Frames on the serial line: SLIP, little-endian, closed by a CRC-32. */
#pragma once

#include <stdint.h>

#define WIRE_REQUEST_BYTES 62
#define WIRE_CRC_START 0xFFFFFFFFu
#define WIRE_CRC_RESIDUE 0xDEBB20E3u /* the CRC of any bytes followed by their own CRC */

enum wire_event { WIRE_NOTHING, WIRE_REQUEST, WIRE_TYPED, WIRE_DAMAGED };

/* A request is its kind, its tag and its arguments. A typed line is kept without its line end. */
extern uint8_t wire_bytes[WIRE_REQUEST_BYTES];
extern uint8_t wire_length;

/* Takes waiting bytes, up to the end of one request or line. */
uint8_t wire_receive(void);
uint16_t wire_get_u16(uint8_t at);

/* Frames go out as they are made, with no buffer. */
void wire_open(uint8_t kind, uint8_t tag);
void wire_put_u8(uint8_t value);
void wire_put_u32(uint32_t value);
void wire_put_bytes(const void *bytes, uint16_t count);
void wire_put_crc(void);
void wire_put_end(void);
void wire_close(void); /* calls the two above */

uint32_t wire_crc(uint32_t crc, uint8_t byte);
