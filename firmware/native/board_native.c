/* The board layer of sim:native. ANALOG_STEP_MV is the step of the converter that it imitates. */
#include "board.h"
#include "board_pins.h"
#include "custom_sensors.h"
#include "hook.h"
#include "native_cpu.h"

uint32_t board_kept[2];

static bool converting;

uint32_t board_millis(void) { return (uint32_t)(native_uptime_ns() / 1000000); }
uint32_t board_micros(void) { return (uint32_t)(native_uptime_ns() / 1000); }

int16_t board_serial_read(void) { return (int16_t)native_serial_read(); }
void board_serial_write(uint8_t byte) { native_serial_write(byte); }

uint8_t board_store_read(uint16_t address) { return cpu_store()[address]; }
void board_store_write(uint16_t address, uint8_t byte) { cpu_store()[address] = bench_store_write(byte); }
void board_store_commit(void) {}

uint16_t board_analog_read(uint8_t pin)
{
    uint16_t steps = (uint16_t)(native_millivolts(pin) / ANALOG_STEP_MV + 0.5); /* the pin's model clips it */
    converting = true;
    native_spend(110000);
    return steps;
}

void board_pin_drive(uint8_t pin, bool high) { native_pin_drive(pin, high ? 255 : 0); }
void board_pin_pwm(uint8_t pin, uint8_t duty) { native_pin_drive(pin, duty); }
void board_pin_pull_up(uint8_t pin) { native_pin_drive(pin, PULLED_UP); }
void board_pin_release(uint8_t pin) { native_pin_drive(pin, FLOATING); }
bool board_pin_read(uint8_t pin) { return cpu_pin(pin) != 0 && !parts_pull_low(pin); }

bool board_i2c_write(uint8_t address, const uint8_t *bytes, uint8_t count)
{
    return native_i2c((uint8_t)(address << 1), (uint8_t *)bytes, count);
}

bool board_i2c_read(uint8_t address, uint8_t *bytes, uint8_t count)
{
    return native_i2c((uint8_t)(address << 1 | 1), bytes, count);
}

/* The user's own files need Arduino, so here there is no action and no custom sensor. */
void nose_on_verdict(uint8_t smell, uint8_t confidence) { (void)smell, (void)confidence; }
void custom_sensors_begin(void) {}

int32_t custom_sensor_read(uint8_t sensor)
{
    (void)sensor;
    return SENSOR_FAILED;
}

void setup(void) { nose_begin(); }

void loop(void)
{
    converting = false;
    nose_poll();
    if (!converting && !native_serial_waiting()) native_spend(line_has_byte() ? BYTE_NS : 1000000);
}
