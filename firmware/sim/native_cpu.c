/* This machine as the processor, with an Uno's serial buffers. Argument: FIRMWARE.so. */
#include "native_cpu.h"

#include <dlfcn.h>
#include <err.h>
#include <stdlib.h>
#include <string.h>

#define BUFFER_BYTES 64u
#define I2C_BYTE_NS 90000u
#define PIN_SETUP_NS 30000u /* a guess */
#define PIN_COUNT 80u

static const char *path;
static void *library;
static void (*run_loop)(void);
static uint64_t now_ns, booted_ns, next_byte_ns, sent_by_ns;
static uint32_t first_millis;
static uint8_t store[STORE_BYTES], received[BUFFER_BYTES];
static unsigned head, tail;
static int pins[PIN_COUNT];

uint64_t cpu_ns(void) { return now_ns; }
bool cpu_in_bootloader(void) { return false; }
uint8_t *cpu_store(void) { return store; }
unsigned cpu_stack_bytes(void) { return 0; }
int cpu_pin(unsigned pin) { return pins[pin % PIN_COUNT]; }

void cpu_start_millis_at(uint32_t ms, uint32_t address)
{
    first_millis = ms;
}

void cpu_create(int argc, char **argv)
{
    path = argv[0];
    memset(store, 0xFF, sizeof store);
}

static void *symbol(const char *name)
{
    void *address = library ? dlsym(library, name) : NULL;
    if (!address) errx(EXIT_FAILURE, "%s", dlerror());
    return address;
}

/* Loading the library afresh puts its variables back as they started. */
void cpu_reset(bool power_cut)
{
    uint32_t kept[2] = {0};
    if (!power_cut) memcpy(kept, symbol("board_kept"), sizeof kept);
    if (library) dlclose(library);
    library = dlopen(path, RTLD_NOW);
    memcpy(symbol("board_kept"), kept, sizeof kept);
    run_loop = NULL;
    booted_ns = now_ns;
    head = tail = 0;
    for (unsigned pin = 0; pin < PIN_COUNT; pin++) pins[pin] = FLOATING;
}

void cpu_run(void)
{
    if (!run_loop) {
        ((void (*)(void))symbol("setup"))();
        run_loop = (void (*)(void))symbol("loop");
    }
    if (next_byte_ns < now_ns) next_byte_ns = now_ns;
    for (const uint64_t end_ns = now_ns + 1000000; now_ns < end_ns && bench_has_power();) {
        run_loop();
        native_spend(10000);
    }
}

void native_spend(uint32_t ns)
{
    now_ns += ns;
    for (; next_byte_ns <= now_ns && line_has_byte(); next_byte_ns += BYTE_NS) {
        uint8_t byte = line_take();
        if (head - tail < BUFFER_BYTES - 1) received[head++ % BUFFER_BYTES] = byte;
    }
}

uint64_t native_uptime_ns(void)
{
    native_spend(1000);
    return now_ns - booted_ns + 1000000ull * first_millis;
}

int native_serial_waiting(void) { return head - tail; }
int native_serial_read(void) { return head == tail ? -1 : received[tail++ % BUFFER_BYTES]; }

void native_serial_write(uint8_t byte)
{
    sent_by_ns = (sent_by_ns > now_ns ? sent_by_ns : now_ns) + BYTE_NS;
    if (sent_by_ns - now_ns > BUFFER_BYTES * BYTE_NS) native_spend(BYTE_NS);
    line_send(byte);
}

void native_pin_drive(unsigned pin, int level)
{
    pins[pin % PIN_COUNT] = level;
    parts_pins_changed();
}

/* Arduino-ESP32 sets a pin up for its converter before it reads it, and that switches the pull-up off. */
double native_millivolts(unsigned pin)
{
    if (parts_reading_ends_pull_up(pin) && cpu_pin(pin) == PULLED_UP) {
        native_pin_drive(pin, FLOATING);
        native_spend(PIN_SETUP_NS);
    }
    return parts_millivolts(pin);
}

bool native_i2c(uint8_t header, uint8_t *bytes, unsigned count)
{
    native_spend((count + 1) * I2C_BYTE_NS);
    bool ok = !i2c_is_held() && i2c_start(header);
    for (unsigned i = 0; ok && i < count; i++) {
        if (header & 1) bytes[i] = i2c_read();
        else ok = i2c_write(bytes[i]);
    }
    return ok;
}
