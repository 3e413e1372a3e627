/* Aosong's DHT22 (AM2302). A reading takes one slice of 6 ms, with interrupts left on, so that no serial
 * byte is lost. It gives 0.01 degC or 0.01 %RH. */
#include "drivers.h"

#define REST_MS 2000u /* that the part needs between readings */
#define START_US 1100u
#define RISE_US 20u /* for the pull-up to raise the line */
#define DEADLINE_US 250u

/* A 0 is high for 22 to 30 us, and a 1 for 68 to 75. The low before it varies too much to be counted. */
#define LONGEST_ZERO_US 48u

static uint16_t since(uint16_t then_us)
{
    return (uint16_t)((uint16_t)board_micros() - then_us);
}

static void wait_us(uint16_t us)
{
    uint16_t began_us = (uint16_t)board_micros();
    while (since(began_us) < us) {}
}

/* Moves *edge_us on to the next edge, and returns how far. That is over DEADLINE_US if none came. */
static uint16_t wait_for(uint8_t pin, bool high, uint16_t *edge_us)
{
    bool level;
    uint16_t length_us;
    do {
        level = board_pin_read(pin);
        length_us = since(*edge_us);
    } while (level != high && length_us <= DEADLINE_US);
    *edge_us = (uint16_t)(*edge_us + length_us);
    return length_us;
}

static bool receive(uint8_t pin, uint8_t bytes[5])
{
    board_pin_drive(pin, false);
    wait_us(START_US);
    board_pin_pull_up(pin);
    wait_us(RISE_US);
    uint16_t edge_us = (uint16_t)board_micros();
    /* The part answers with a fall, a rise and a fall. Then each bit is a rise and a fall. */
    for (int8_t edge = -3; edge < 80; edge++) {
        bool falls = edge & 1;
        uint16_t length_us = wait_for(pin, !falls, &edge_us);
        if (length_us > DEADLINE_US) return false;
        if (falls && edge > 0) bytes[edge >> 4] = (uint8_t)(bytes[edge >> 4] << 1 | (length_us > LONGEST_ZERO_US));
    }
    return (uint8_t)(bytes[0] + bytes[1] + bytes[2] + bytes[3]) == bytes[4];
}

static uint16_t word(const uint8_t *bytes)
{
    return (uint16_t)((uint16_t)bytes[0] << 8 | bytes[1]);
}

bool dht22_poll(const driver_args *args, driver_job *job)
{
    static int32_t climate[2];
    static uint32_t read_ms;
    static bool tried;

    if (!tried || board_millis() - read_ms >= REST_MS) {
        uint8_t bytes[5] = {0};
        tried = true;
        read_ms = board_millis();
        bool received = receive(args->address, bytes);
        uint16_t humidity = word(bytes);
        int16_t tenths = (int16_t)word(bytes + 2);
        /* The data sheet has a sign and a magnitude, but some parts send two's complement. */
        if (bytes[2] >> 6 == 2) tenths = (int16_t)-(tenths & INT16_MAX);
        climate[0] = climate[1] = SENSOR_FAILED;
        if (received && humidity <= 1000 && tenths >= -1250 && tenths <= 1250) {
            climate[0] = 10 * tenths;
            climate[1] = 10 * humidity;
        }
    }
    return driver_finish(job, climate[args->input]);
}
