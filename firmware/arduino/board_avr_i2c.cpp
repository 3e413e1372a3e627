// I2C at 100 kHz by polling, which spares the 1.5 KB of flash and 200 bytes of RAM that Wire takes.
// A custom sensor may still use Wire: both leave the bus idle between transfers.
#include <Arduino.h>
#include <util/twi.h>

#include "board_pins.h"

static const uint16_t TIMEOUT_LOOPS = 2000;  // about 1 ms, or ten bytes' time

static bool step(uint8_t control, uint8_t expected)
{
    TWCR = _BV(TWINT) | _BV(TWEN) | control;
    for (uint16_t left = TIMEOUT_LOOPS; left; left--) {
        if (TWCR & _BV(TWINT)) return TW_STATUS == expected;
    }
    return false;
}

static bool send(uint8_t byte, uint8_t expected)
{
    TWDR = byte;
    return step(0, expected);
}

static bool start(uint8_t header, uint8_t expected)
{
    pinMode(SDA, INPUT_PULLUP);
    pinMode(SCL, INPUT_PULLUP);
    TWSR = 0;
    TWBR = (F_CPU / 100000 - 16) / 2;
    return step(_BV(TWSTA), TW_START) && send(header, expected);
}

// A part that was cut off in mid-byte holds SDA low until it has been clocked to the byte's end.
static void free_bus()
{
    TWCR = 0;
    for (uint8_t pulses = 9; pulses && !board_pin_read(SDA); pulses--) {
        board_pin_drive(SCL, false);
        delayMicroseconds(5);
        board_pin_pull_up(SCL);
        delayMicroseconds(5);
    }
}

static bool stop(bool ok)
{
    TWCR = _BV(TWINT) | _BV(TWEN) | _BV(TWSTO);
    for (uint16_t left = TIMEOUT_LOOPS; left && TWCR & _BV(TWSTO); left--) {}
    if (!ok) free_bus();
    return ok;
}

bool board_i2c_write(uint8_t address, const uint8_t *bytes, uint8_t count)
{
    bool ok = start(address << 1 | TW_WRITE, TW_MT_SLA_ACK);
    while (ok && count--) ok = send(*bytes++, TW_MT_DATA_ACK);
    return stop(ok);
}

bool board_i2c_read(uint8_t address, uint8_t *bytes, uint8_t count)
{
    bool ok = start(address << 1 | TW_READ, TW_MR_SLA_ACK);
    while (ok && count--) {
        ok = count ? step(_BV(TWEA), TW_MR_DATA_ACK) : step(0, TW_MR_DATA_NACK);
        *bytes++ = TWDR;
    }
    return stop(ok);
}
