#pragma once
#include "Arduino.h"

// Holds one entry, in the simulator's store.
struct Preferences {
    bool begun = false;

    bool begin(const char *name) { return begun = strlen(name) <= 15; }

    bool isKey(const char *)
    {
        for (unsigned i = 0; begun && i < STORE_BYTES; i++) {
            if (cpu_store()[i] != 0xFF) return true;
        }
        return false;
    }

    void putBytes(const char *, const void *bytes, size_t size) { if (begun) memcpy(cpu_store(), bytes, size); }
    void getBytes(const char *, void *bytes, size_t size) { if (begun) memcpy(bytes, cpu_store(), size); }
};
