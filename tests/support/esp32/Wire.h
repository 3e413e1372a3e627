#pragma once
#include "Arduino.h"

inline struct TwoWire {
    bool begun;
    uint8_t address, bytes[128];
    size_t count, next;

    bool begin() { return begun = true; }
    void setTimeOut(uint16_t) {}
    void beginTransmission(uint8_t to) { address = to, count = 0; }
    void write(const uint8_t *from, size_t size) { memcpy(bytes + count, from, size), count += size; }
    uint8_t endTransmission() { return begun && native_i2c(address << 1, bytes, count) ? 0 : 2; }
    int read() { return next < count ? bytes[next++] : -1; }

    size_t requestFrom(uint8_t from, size_t size, bool)
    {
        next = 0;
        return count = begun && native_i2c(from << 1 | 1, bytes, size) ? size : 0;
    }
} Wire;
