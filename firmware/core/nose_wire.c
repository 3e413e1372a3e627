#include "nose_wire.h"

#include <stdbool.h>

#include "board.h"

enum { END = 0xC0, ESCAPE = 0xDB, ESCAPED_END = 0xDC, ESCAPED_ESCAPE = 0xDD };

#define CRC_BYTES 4

uint8_t wire_bytes[WIRE_REQUEST_BYTES];
uint8_t wire_length;

static uint8_t received;
static bool escaped;
static uint32_t received_crc, sent_crc;

uint32_t wire_crc(uint32_t crc, uint8_t byte)
{
    crc ^= byte;
    for (uint8_t bit = 8; bit; bit--) {
        uint8_t low = (uint8_t)crc;
        crc >>= 1;
        if (low & 1) crc ^= 0xEDB88320u;
    }
    return crc;
}

uint8_t wire_receive(void)
{
    /* Bounded, so that a flood of noise cannot starve the sampling or the watchdog. */
    for (uint8_t budget = WIRE_REQUEST_BYTES; budget; budget--) {
        int16_t next = board_serial_read();
        if (next < 0) break;

        uint8_t byte = (uint8_t)next, length = received;
        bool after_escape = escaped;
        escaped = byte == ESCAPE;
        if (escaped) continue;

        if (byte == END) {
            received = 0;
            if (!length) continue;
            wire_length = (uint8_t)(length - CRC_BYTES);
            return length >= 2 + CRC_BYTES && received_crc == WIRE_CRC_RESIDUE ? WIRE_REQUEST : WIRE_DAMAGED;
        }
        /* No request begins with a letter or a line end. */
        if ((byte == '\n' || byte == '\r') && (!length || wire_bytes[0] >= ' ')) {
            received = 0;
            wire_length = length;
            return WIRE_TYPED;
        }
        if (after_escape) byte = byte == ESCAPED_END ? END : ESCAPE;
        if (length == WIRE_REQUEST_BYTES) length = 0;
        received_crc = wire_crc(length ? received_crc : WIRE_CRC_START, byte);
        wire_bytes[length] = byte;
        received = (uint8_t)(length + 1);
    }
    return WIRE_NOTHING;
}

uint16_t wire_get_u16(uint8_t at)
{
    return (uint16_t)(wire_bytes[at] | (uint16_t)wire_bytes[at + 1] << 8);
}

void wire_open(uint8_t kind, uint8_t tag)
{
    board_serial_write(END);
    sent_crc = WIRE_CRC_START;
    wire_put_u8(kind);
    wire_put_u8(tag);
}

void wire_put_u8(uint8_t value)
{
    sent_crc = wire_crc(sent_crc, value);
    if (value == END || value == ESCAPE) {
        board_serial_write(ESCAPE);
        value = value == END ? ESCAPED_END : ESCAPED_ESCAPE;
    }
    board_serial_write(value);
}

void wire_put_u32(uint32_t value)
{
    for (uint8_t left = 4; left; left--, value >>= 8) wire_put_u8((uint8_t)value);
}

void wire_put_bytes(const void *bytes, uint16_t count)
{
    for (const uint8_t *at = (const uint8_t *)bytes; count; count--) wire_put_u8(*at++);
}

void wire_put_crc(void)
{
    wire_put_u32(~sent_crc);
}

void wire_put_end(void)
{
    board_serial_write(END);
}

void wire_close(void)
{
    wire_put_crc();
    wire_put_end();
}
