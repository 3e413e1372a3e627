/* An Uno, Nano or Mega. Arguments: MCU BOOTLOADER_ADDRESS FILE.hex..., with address 0 for no bootloader. */
#include <err.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <avr_adc.h>
#include <avr_eeprom.h>
#include <avr_ioport.h>
#include <avr_timer.h>
#include <avr_uart.h>

#include "avr_chip.h"
#include "bench.h"

#define BYTE_CYCLES (BYTE_NS * (CHIP_HZ / 1000000) / 1000 + 1)
#define EEPROM_WRITE_CYCLES (CHIP_HZ / 10000 * 34)

enum { ADCSRB = 0x7B, ADMUX = 0x7C, MUX5 = 0x08, EEPE = 0x02, EEMPE = 0x04, RAM_PAINT = 0xC5 };

/* The port and bit of each of Arduino's pins. */
static const char UNO_PINS[] = "D0D1D2D3D4D5D6D7B0B1B2B3B4B5C0C1C2C3C4C5";
static const char MEGA_PINS[] = "E0E1E4E5G5E3H3H4H5H6B4B5B6B7J1J0H1H0D3D2D1D0A0A1A2A3A4A5A6A7C7C6C5C4C3C2C1C0"
                                "D7G2G1G0L7L6L5L4L3L2L1L0B3B2B1B0F0F1F2F3F4F5F6F7K0K1K2K3K4K5K6K7";

static const char *pin_map;
static unsigned pin_count;
static avr_ioport_t *ports['L' - 'A' + 1];
static avr_uart_t *uart;
static avr_adc_t *adc;
static avr_eeprom_t *eeprom;
static avr_io_write_t simavr_eeprom_control;
static uint32_t first_millis, millis_address;
static bool millis_due, receiving;

uint64_t cpu_ns(void) { return chip->cycle * 125 / 2; }
bool cpu_in_bootloader(void) { return chip->reset_pc && chip->pc >= chip->reset_pc; }
uint8_t *cpu_store(void) { return eeprom->eeprom; }
unsigned cpu_stack_bytes(void) { return chip_stack_bytes(); }

void cpu_start_millis_at(uint32_t ms, uint32_t address)
{
    first_millis = ms;
    millis_address = address;
}

int cpu_pin(unsigned pin)
{
    if (pin >= pin_count) return FLOATING;
    const avr_ioport_t *port = ports[pin_map[2 * pin] - 'A'];
    unsigned bit = pin_map[2 * pin + 1] - '0';
    bool high = chip->data[port->r_port] >> bit & 1;
    if (!(chip->data[port->r_ddr] >> bit & 1)) return high ? PULLED_UP : FLOATING;
    for (avr_io_t *io = chip->io_port; io; io = io->next) {
        for (int i = 0; !strcmp(io->kind, "timer") && i < AVR_TIMER_COMP_COUNT; i++) {
            const avr_timer_comp_t *output = &((avr_timer_t *)io)->comp[i];
            bool is_here = output->com_pin.reg == port->r_port && output->com_pin.bit == bit;
            if (is_here && avr_regbit_get(chip, output->com)) return chip->data[output->r_ocr];
        }
    }
    return high ? 255 : 0;
}

/* Every input is pulled up, unless a part pulls it down. */
static uint8_t on_pins_read(avr_t *avr, avr_io_addr_t address, void *param)
{
    const avr_ioport_t *port = param;
    uint8_t levels = avr->data[port->r_port] | ~avr->data[port->r_ddr];
    for (unsigned pin = 0; pin < pin_count; pin++) {
        if (pin_map[2 * pin] == port->name && parts_pull_low(pin)) levels &= ~(1u << (pin_map[2 * pin + 1] - '0'));
    }
    return avr->data[address] = levels;
}

static void on_pins_written(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused)
{
    avr->data[address] = value;
    parts_pins_changed();
}

/* simavr scales by 1023 where the data sheet has 1024, and keeps only eight inputs. So give it the code. */
static void on_conversion(avr_irq_t *irq, uint32_t value, void *unused)
{
    unsigned input = chip->data[ADMUX] & 7;
    unsigned pin = pin_map == UNO_PINS ? 14 + input : 54 + input + (chip->data[ADCSRB] & MUX5);
    adc->adc_values[input] = fmax(0, fmin(1023, round(parts_millivolts(pin) * 1024 / 5000)));
}

static avr_cycle_count_t end_eeprom_write(avr_t *avr, avr_cycle_count_t when, void *unused)
{
    avr->data[eeprom->r_eecr] &= ~EEPE;
    return 0;
}

/* simavr's writes take no time. */
static void on_eeprom_control(avr_t *avr, avr_io_addr_t address, uint8_t value, void *param)
{
    bool writing = value & EEPE && avr->data[address] & EEMPE;
    if (writing) avr->data[eeprom->r_eedr] = bench_store_write(avr->data[eeprom->r_eedr]);
    simavr_eeprom_control(avr, address, value, param);
    if (!writing) return;
    avr->data[address] |= EEPE;
    avr_cycle_timer_register(avr, EEPROM_WRITE_CYCLES, end_eeprom_write, NULL);
}

static void on_send(avr_irq_t *irq, uint32_t byte, void *unused)
{
    uart->cycles_per_byte = BYTE_CYCLES; /* simavr counts a parity bit */
    line_send(byte);
}

/* Bytes come at the line's pace whether or not the firmware keeps up. The chip holds three; simavr, 64. */
static avr_cycle_count_t receive(avr_t *avr, avr_cycle_count_t when, void *unused)
{
    receiving = line_has_byte();
    if (!receiving) return 0;
    uint8_t byte = line_take();
    uart->cycles_per_byte = BYTE_CYCLES - 1;
    if (((uart->input.write - uart->input.read) & (uart_fifo_fifo_size - 1)) < 3) {
        avr_raise_irq(uart->io.irq + UART_IRQ_INPUT, byte);
    }
    return when + BYTE_CYCLES;
}

/* Also runs when the watchdog resets the chip. */
static void on_reset(avr_io_t *unused)
{
    chip_twi_reset();
    receiving = false;
    millis_due = millis_address;
}

void cpu_create(int argc, char **argv)
{
    static avr_io_t resets = {.kind = "bench", .reset = on_reset};
    chip_create(argv[0]);
    chip->reset_pc = strtoul(argv[1], NULL, 0);
    chip->flash[1] = 0xCF; /* "rjmp ." until something is uploaded */
    for (int i = 2; i < argc; i++) chip_load(argv[i]);
    chip->avcc = 1023;
    pin_map = !strcmp(argv[0], "atmega328p") ? UNO_PINS : !strcmp(argv[0], "atmega2560") ? MEGA_PINS : NULL;
    if (!pin_map) errx(EXIT_FAILURE, "there is no pin map for the %s", argv[0]);
    pin_count = strlen(pin_map) / 2;

    for (avr_io_t *io = chip->io_port; io; io = io->next) {
        if (strcmp(io->kind, "port")) continue;
        avr_ioport_t *port = ports[((avr_ioport_t *)io)->name - 'A'] = (avr_ioport_t *)io;
        chip->io[AVR_DATA_TO_IO(port->r_pin)].r.c = on_pins_read;
        chip->io[AVR_DATA_TO_IO(port->r_port)].w.c = on_pins_written;
        chip->io[AVR_DATA_TO_IO(port->r_ddr)].w.c = on_pins_written;
    }
    uart = (avr_uart_t *)chip_peripheral("uart");
    uart->flags = 0; /* no echo to the console, and no real sleep when it is polled */
    avr_irq_register_notify(uart->io.irq + UART_IRQ_OUTPUT, on_send, NULL);
    adc = (avr_adc_t *)chip_peripheral("adc");
    for (int input = 0; input < 8; input++) adc->muxmode[32 + input] = adc->muxmode[input];
    avr_irq_register_notify(adc->io.irq + ADC_IRQ_OUT_TRIGGER, on_conversion, NULL);
    eeprom = (avr_eeprom_t *)chip_peripheral("eeprom");
    simavr_eeprom_control = chip->io[AVR_DATA_TO_IO(eeprom->r_eecr)].w.c;
    chip->io[AVR_DATA_TO_IO(eeprom->r_eecr)].w.c = on_eeprom_control;
    avr_register_io(chip, &resets);
}

void cpu_reset(bool power_cut)
{
    avr_reset(chip);
    avr_regbit_set(chip, power_cut ? chip->reset_flags.porf : chip->reset_flags.extrf);
    if (power_cut) memset(chip->data + chip->ioend + 1, RAM_PAINT, chip->ramend - chip->ioend);
}

void cpu_run(void)
{
    if (!receiving && line_has_byte()) {
        receiving = true;
        avr_cycle_timer_register(chip, 1, receive, NULL);
    }
    for (const avr_cycle_count_t end = chip->cycle + CHIP_HZ / 1000; chip->cycle < end && bench_has_power();) {
        if (!chip_step()) errx(EXIT_FAILURE, "the firmware crashed at address 0x%x", chip->pc);
        /* Arduino's start-up has cleared its clock by the time that it enables interrupts. */
        if (millis_due && chip->sreg[S_I]) {
            for (int i = 0; i < 4; i++) chip->data[millis_address + i] = first_millis >> 8 * i;
            millis_due = false;
        }
    }
}
