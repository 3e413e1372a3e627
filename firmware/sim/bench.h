/* A simulated board is one of two processors (avr_cpu.c, native_cpu.c) on a bench: a serial line to a
 * pseudo-terminal, the parts that are wired to it, and commands from fuzzynose.sim.board. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define BYTE_NS 86806u /* ten bits at 115,200 baud */
#define STORE_BYTES 1024u
#define FLOATING (-1)
#define PULLED_UP (-2)

/* The processor. */
void cpu_create(int argc, char **argv);
void cpu_reset(bool power_cut);
void cpu_run(void); /* for about a millisecond */
uint64_t cpu_ns(void);
bool cpu_in_bootloader(void);
int cpu_pin(unsigned pin); /* FLOATING, PULLED_UP, or how it is driven: 0 to 255 */
uint8_t *cpu_store(void);
unsigned cpu_stack_bytes(void);
void cpu_start_millis_at(uint32_t ms, uint32_t address); /* from the next reset on */

/* The processor calls this for each byte that it writes to the store. */
uint8_t bench_store_write(uint8_t byte);
bool bench_has_power(void); /* if not, cpu_run() returns at once */

/* The parts call this before they look at an input. */
void bench_sensing(void);

/* The serial line. */
const char *line_open(void);
bool line_service(void); /* moves bytes; true if the port has just been opened */
void line_wait(int other_fd, int most_ms);
bool line_is_busy(void);
bool line_is_blocked(void); /* the client has not read what was sent */
bool line_has_byte(void);
uint8_t line_take(void);
void line_send(uint8_t byte);

/* The parts. */
bool parts_obey(const char *command);
void parts_power_on(void);
void parts_pins_changed(void);
double parts_millivolts(unsigned pin); /* makes one conversion */
bool parts_reading_ends_pull_up(unsigned pin);
bool parts_pull_low(unsigned pin);

bool i2c_is_held(void);
bool i2c_start(uint8_t header); /* these two return the acknowledgement */
bool i2c_write(uint8_t byte);
uint8_t i2c_read(void);
