// The ESP32, ESP32-S3 and ESP32-C3, with only calls that Arduino-ESP32 has in both core 2 and core 3.
#include <Arduino.h>
#include <Preferences.h>
#include <Wire.h>

#include "board.h"
#include "board_pins.h"

RTC_NOINIT_ATTR uint32_t board_kept[2];

// The store is one NVS entry. NVS keeps the old entry until the new one is whole.
static Preferences preferences;
static uint8_t store[BOARD_STORE_BYTES];

static bool converting;

uint16_t board_analog_read(uint8_t pin)
{
    converting = true;
    return static_cast<uint16_t>(analogReadMilliVolts(pin));
}

void board_pin_drive(uint8_t pin, bool high)
{
    pinMode(pin, OUTPUT);  // first: core 3 ignores a write to a pin that has no mode
    digitalWrite(pin, high ? HIGH : LOW);
}

// ESP-IDF waits a whole second on a stuck bus, whatever timeout it is given, and then tries to free it.
// After such a wait, transfers fail at once for a while, so that sampling and the serial link go on.
static const uint32_t STUCK_MS = 500, REST_MS = 10000;
static uint32_t began_ms;
static bool stuck;

// The bus is started on first use, so that a rig with no I2C part may use those pins.
static bool begin_transfer()
{
    static bool started;
    if (stuck && board_millis() - began_ms < REST_MS) return false;
    if (!started) {
        started = Wire.begin();
        Wire.setTimeOut(10);
    }
    began_ms = board_millis();
    return true;
}

static bool end_transfer(bool ok)
{
    stuck = !ok && board_millis() - began_ms >= STUCK_MS;
    return ok;
}

bool board_i2c_write(uint8_t address, const uint8_t *bytes, uint8_t count)
{
    if (!begin_transfer()) return false;
    Wire.beginTransmission(address);
    Wire.write(bytes, count);
    return end_transfer(Wire.endTransmission() == 0);
}

bool board_i2c_read(uint8_t address, uint8_t *bytes, uint8_t count)
{
    if (!begin_transfer()) return false;
    if (!end_transfer(Wire.requestFrom(address, static_cast<size_t>(count), true) == count)) return false;
    while (count--) *bytes++ = static_cast<uint8_t>(Wire.read());
    return true;
}

uint8_t board_store_read(uint16_t address) { return store[address]; }
void board_store_write(uint16_t address, uint8_t byte) { store[address] = byte; }
void board_store_commit() { preferences.putBytes("store", store, sizeof store); }

void setup()
{
    Serial.begin(115200);
    analogSetAttenuation(ADC_11db);
    memset(store, 0xFF, sizeof store);
    preferences.begin("fuzzynose");
    if (preferences.isKey("store")) preferences.getBytes("store", store, sizeof store);
    enableLoopWDT();  // the core feeds it before each loop()
    nose_begin();
}

void loop()
{
    converting = false;
    nose_poll();
    if (!converting && !Serial.available()) delay(1);
}
