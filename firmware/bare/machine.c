#include "machine.h"

#include <stddef.h>

#define KEEP __attribute__((used))
#define STACK_WORDS 8192
#define PAINT 0xA5C3A5C3u

/* Both machines have a 16550 UART. */
#ifdef __riscv
#define UART ((volatile uint8_t *)0x10000000)
__asm__(".section .boot, \"ax\"\n.globl _start\n_start:\n"
        "la sp, machine_stack + 4 * 8192\n"
        "j machine_start\n.text");
#else
#define UART ((volatile uint32_t *)0x9D050020)
__asm__(".section .boot, \"ax\"\n.literal_position\n.align 4\n.globl _start\n_start:\n"
        "movi a1, machine_stack + 4 * 8192\n"
        "movi a0, 0\nwsr a0, ps\nrsync\n"
        "movi a0, machine_start\njx a0\n.text");
#endif
enum { UART_DATA = 0, UART_STATUS = 5, RECEIVED = 0x01, CAN_SEND = 0x20 };

KEEP __attribute__((aligned(16))) volatile uint32_t machine_stack[STACK_WORDS];

int main(void);

/* QEMU loads .data and clears .bss. */
KEEP void machine_start(void)
{
    const volatile uint32_t *in_use = __builtin_frame_address(0);
    for (volatile uint32_t *word = machine_stack; word < in_use - 16; word++) *word = PAINT;
    main();
    machine_exit();
}

uint32_t machine_stack_bytes(void)
{
    uint32_t untouched = 0;
    while (machine_stack[untouched] == PAINT) untouched++;
    return 4 * (STACK_WORDS - untouched);
}

void machine_send(uint8_t byte)
{
    while (!(UART[UART_STATUS] & CAN_SEND)) {}
    UART[UART_DATA] = byte;
}

int16_t machine_receive(void)
{
    return UART[UART_STATUS] & RECEIVED ? (uint8_t)UART[UART_DATA] : -1;
}

/* gcc may call these in any program. volatile keeps it from turning their loops into calls to themselves. */
KEEP void *memcpy(void *to, const void *from, size_t size)
{
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = ((const char *)from)[i];
    return to;
}

KEEP void *memset(void *to, int value, size_t size)
{
    for (size_t i = 0; i < size; i++) ((volatile char *)to)[i] = (char)value;
    return to;
}
