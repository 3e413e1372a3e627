// Stand-ins for the Arduino-ESP32 calls that the board layer makes, over the native simulator.
// They are as strict as the stricter of cores 2 and 3.
#pragma once
#include <assert.h>
#include <stddef.h>
#include <string.h>

extern "C" {
#include "native_cpu.h"
}

#define RTC_NOINIT_ATTR
enum { LOW, HIGH };
enum { INPUT = 1, OUTPUT = 3, INPUT_PULLUP = 5 };
enum adc_attenuation_t { ADC_0db, ADC_2_5db, ADC_6db, ADC_11db };

inline bool attenuated, watched;
inline uint8_t pin_modes[64];

inline unsigned long millis() { return native_uptime_ns() / 1000000; }
inline unsigned long micros() { return native_uptime_ns() / 1000; }

inline void delay(uint32_t ms)
{
    assert(watched);
    native_spend(1000000 * ms);
}

inline void enableLoopWDT() { watched = true; }
inline void analogSetAttenuation(adc_attenuation_t attenuation) { attenuated = attenuation == ADC_11db; }

// The first ESP32 reads no less than about 140 mV.
inline uint32_t analogReadMilliVolts(uint8_t pin)
{
    double millivolts = native_millivolts(pin), most = attenuated ? 3100 : 950;
    native_spend(50000);
    return millivolts < 142 ? 142 : millivolts > most ? most : millivolts + 0.5;
}

inline void pinMode(uint8_t pin, uint8_t mode)
{
    pin_modes[pin] = mode;
    if (mode != OUTPUT) native_pin_drive(pin, mode == INPUT_PULLUP ? PULLED_UP : FLOATING);
    native_spend(40000);
}

inline void digitalWrite(uint8_t pin, uint8_t level)
{
    if (pin_modes[pin] == OUTPUT) native_pin_drive(pin, level ? 255 : 0);
}

inline int digitalRead(uint8_t pin) { return pin_modes[pin] && cpu_pin(pin) != 0 && !parts_pull_low(pin); }
inline void analogWrite(uint8_t pin, int duty) { native_pin_drive(pin, duty); }

inline struct HardwareSerial {
    bool begun;
    void begin(unsigned long baud) { begun = baud == 115200; }
    int available() { return native_serial_waiting(); }
    int read() { return begun ? native_serial_read() : -1; }
    void write(uint8_t byte) { if (begun) native_serial_write(byte); }
} Serial;
