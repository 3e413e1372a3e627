/* The board layer of sim:rv32 and sim:xtensa, which only replay. Their time is instructions at 100 MHz. */
#include "board.h"
#include "hook.h"
#include "machine.h"

#define TICKS_PER_US 100u

static uint8_t store[BOARD_STORE_BYTES];
static uint32_t micros, millis, spare_ticks, spare_micros;

static uint32_t ticks(void)
{
    uint32_t count;
#ifdef __riscv
    __asm__ volatile(".option push\n.option arch, +zicsr\ncsrr %0, minstret\n.option pop" : "=r"(count));
#else
    __asm__ volatile("rsr %0, ccount" : "=r"(count));
#endif
    return count;
}

uint32_t board_micros(void)
{
    static uint32_t then;
    uint32_t now = ticks();
    spare_ticks += now - then;
    then = now;
    micros += spare_ticks / TICKS_PER_US;
    spare_micros += spare_ticks / TICKS_PER_US;
    spare_ticks %= TICKS_PER_US;
    return micros;
}

uint32_t board_millis(void)
{
    board_micros();
    millis += spare_micros / 1000;
    spare_micros %= 1000;
    return millis;
}

int16_t board_serial_read(void) { return machine_receive(); }
void board_serial_write(uint8_t byte) { machine_send(byte); }

uint8_t board_store_read(uint16_t address) { return (uint8_t)~store[address]; }
void board_store_write(uint16_t address, uint8_t byte) { store[address] = (uint8_t)~byte; }
void board_store_commit(void) {}

void nose_on_verdict(uint8_t smell, uint8_t confidence) { (void)smell, (void)confidence; }
void machine_exit(void) {}

int main(void)
{
    nose_begin();
    for (;;) nose_poll();
}
