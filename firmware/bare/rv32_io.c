/* bare.h on QEMU's virt machine. The records are those of sim/avr_bare.c. */
#include "bare.h"
#include "machine.h"

enum { RECORD_BYTE, RECORD_SPAN, RECORD_STACK };

/* QEMU's loader puts the input here, after its length. */
#define INPUT_SIZE (*(const uint32_t *)0x81000000)
#define INPUT ((const uint8_t *)0x81000004)
#define POWER (*(volatile uint32_t *)0x100000)
#define POWER_OFF 0x5555

static void record(uint8_t kind, uint32_t value)
{
    machine_send(kind);
    for (int shift = 0; shift < 32; shift += 8) machine_send((uint8_t)(value >> shift));
}

void machine_exit(void)
{
    record(RECORD_STACK, machine_stack_bytes());
    for (;;) POWER = POWER_OFF;
}

uint8_t bare_read(void)
{
    static uint32_t next;
    if (next == INPUT_SIZE) machine_exit();
    return INPUT[next++];
}

void bare_write(uint8_t byte)
{
    record(RECORD_BYTE, byte);
}

void bare_report_span(uint32_t instructions)
{
    record(RECORD_SPAN, instructions);
}
