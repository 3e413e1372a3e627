/* Aosong's DHT22 (AM2302). A reading takes one slice of 6 ms, with interrupts left on, so that no serial
 * byte is lost. */
#include "drivers.h"

#define REST_MS 2000u /* that the part needs between readings */
#define START_US 1100u
#define ANSWER_US 50u /* by when the part has pulled the line low */
#define DEADLINE_US 250u

/* From one falling edge to the next, a 0 takes 50 + 27 us and a 1 takes 50 + 70. */
#define LONGEST_ZERO_US 98u

static uint16_t since(uint16_t then_us)
{
    return (uint16_t)((uint16_t)board_micros() - then_us);
}

static void wait_us(uint16_t us)
{
    uint16_t began_us = (uint16_t)board_micros();
    while (since(began_us) < us) {}
}

static bool wait_for(uint8_t pin, bool high, uint16_t edge_us)
{
    while (board_pin_read(pin) != high) {
        if (since(edge_us) > DEADLINE_US) return false;
    }
    return true;
}

static bool receive(uint8_t pin, uint8_t bytes[5])
{
    board_pin_drive(pin, false);
    wait_us(START_US);
    board_pin_pull_up(pin);
    wait_us(ANSWER_US);
    uint16_t edge_us = (uint16_t)board_micros();
    /* The part's answer, 80 us low and 80 us high, comes before the bits. */
    for (int8_t bit = -1; bit < 40; bit++) {
        if (!wait_for(pin, true, edge_us) || !wait_for(pin, false, edge_us)) return false;
        uint16_t length_us = since(edge_us);
        edge_us = (uint16_t)(edge_us + length_us);
        if (bit >= 0) bytes[bit >> 3] = (uint8_t)(bytes[bit >> 3] << 1 | (length_us > LONGEST_ZERO_US));
    }
    return (uint8_t)(bytes[0] + bytes[1] + bytes[2] + bytes[3]) == bytes[4];
}

bool dht22_poll(const driver_target *target, driver_job *job)
{
    static int32_t climate[2];
    static uint32_t read_ms;
    static bool tried;

    if (!tried || board_millis() - read_ms >= REST_MS) {
        uint8_t bytes[5] = {0};
        tried = true;
        read_ms = board_millis();
        bool received = receive(target->address, bytes);
        int32_t humidity = (int32_t)bytes[0] << 8 | bytes[1], tenths = (int32_t)(bytes[2] & 0x7F) << 8 | bytes[3];
        climate[0] = climate[1] = SENSOR_FAILED;
        if (received && humidity <= 1000 && tenths <= 1250) {
            climate[0] = 10 * (bytes[2] & 0x80 ? -tenths : tenths);
            climate[1] = 10 * humidity;
        }
    }
    return driver_finish(job, climate[target->input]);
}
