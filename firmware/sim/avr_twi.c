/* The ATmega's two-wire interface as a master. simavr's own gives wrong status codes and takes no time. */
#include <stddef.h>

#include <avr_twi.h>

#include "avr_chip.h"
#include "bench.h"

enum { TWINT = 0x80, TWEA = 0x40, TWSTA = 0x20, TWSTO = 0x10, TWEN = 0x04 };
enum {
    STARTED = 0x08, RESTARTED = 0x10, WRITE_ACK = 0x18, WRITE_NACK = 0x20, SENT_ACK = 0x28, SENT_NACK = 0x30,
    READ_ACK = 0x40, READ_NACK = 0x48, GOT_ACK = 0x50, GOT_NACK = 0x58, IDLE = 0xF8
};

static avr_twi_t *twi;
static uint8_t status = IDLE;

static avr_cycle_count_t finish(avr_t *avr, avr_cycle_count_t when, void *unused)
{
    uint8_t control = avr->data[twi->r_twcr], *data = &avr->data[twi->r_twdr];
    if (control & TWSTA) {
        status = status == IDLE ? STARTED : RESTARTED;
    } else if (status == STARTED || status == RESTARTED) {
        status = (*data & 1 ? READ_ACK : WRITE_ACK) + (i2c_start(*data) ? 0 : WRITE_NACK - WRITE_ACK);
    } else if (status < READ_ACK) {
        status = i2c_write(*data) ? SENT_ACK : SENT_NACK;
    } else {
        *data = i2c_read();
        status = control & TWEA ? GOT_ACK : GOT_NACK;
    }
    avr->data[twi->r_twsr] = status | (avr->data[twi->r_twsr] & 3);
    avr_raise_interrupt(avr, &twi->twi);
    return 0;
}

static void on_control(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused)
{
    bool go = (value & (TWINT | TWEN)) == (TWINT | TWEN);
    if (go) avr_clear_interrupt(avr, &twi->twi);
    avr->data[address] = (value & ~TWINT) | (go ? 0 : avr->data[address] & TWINT);
    if (!(value & TWEN) || value & TWSTO) {
        avr_cycle_timer_cancel(avr, finish, NULL);
        if (!i2c_is_held()) avr->data[address] &= ~TWSTO;
        status = IDLE;
    }
    if (go && !i2c_is_held() && (value & TWSTA || status != IDLE)) {
        unsigned bit_cycles = 16 + 2 * (avr->data[twi->r_twbr] << 2 * (avr->data[twi->r_twsr] & 3));
        avr_cycle_timer_register(avr, (value & TWSTA ? 1 : 9) * bit_cycles, finish, NULL);
    }
}

void chip_twi_reset(void)
{
    twi = (avr_twi_t *)chip_peripheral("twi");
    chip->io[AVR_DATA_TO_IO(twi->r_twcr)].w.c = on_control;
    status = IDLE;
}
