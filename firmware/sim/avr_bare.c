/* Usage: avr_bare MCU PROGRAM.hex INPUT RECORDS MOST_CYCLES. Runs a program written against bare/bare.h. */
#include <err.h>
#include <stdio.h>
#include <stdlib.h>

#include "avr_chip.h"

enum { GPIOR0 = 0x3E, GPIOR1 = 0x4A };
enum { RECORD_BYTE, RECORD_SPAN, RECORD_STACK };

static FILE *input, *records;
static avr_cycle_count_t started;
static bool finished;

static void record(uint8_t kind, uint32_t value)
{
    const uint8_t bytes[] = {kind, value, value >> 8, value >> 16, value >> 24};
    fwrite(bytes, sizeof bytes, 1, records);
}

static void on_mark(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused)
{
    if (value) started = avr->cycle + 1; /* the mark's own OUT takes a cycle */
    else record(RECORD_SPAN, avr->cycle - started);
}

static uint8_t on_read(avr_t *avr, avr_io_addr_t address, void *unused)
{
    int byte = getc(input);
    finished = byte == EOF;
    return byte;
}

static void on_write(avr_t *avr, avr_io_addr_t address, uint8_t value, void *unused)
{
    record(RECORD_BYTE, value);
}

/* avr-libc's exit ends in "rjmp ." with interrupts masked. */
static bool has_exited(void)
{
    return chip->flash[chip->pc] == 0xFF && chip->flash[chip->pc + 1] == 0xCF && !chip->sreg[S_I];
}

int main(int argc, char **argv)
{
    if (argc != 6 || !(input = fopen(argv[3], "rb")) || !(records = fopen(argv[4], "wb"))) return EXIT_FAILURE;
    const avr_cycle_count_t most_cycles = strtoull(argv[5], NULL, 10);
    chip_create(argv[1]);
    chip_load(argv[2]);
    avr_register_io_write(chip, GPIOR0, on_mark, NULL);
    avr_register_io_read(chip, GPIOR1, on_read, NULL);
    avr_register_io_write(chip, GPIOR1, on_write, NULL);
    while (chip_step() && !finished && !has_exited()) {
        if (chip->cycle > most_cycles) errx(EXIT_FAILURE, "still running after %s cycles", argv[5]);
    }
    if (chip->state == cpu_Crashed) errx(EXIT_FAILURE, "the program crashed");
    record(RECORD_STACK, chip_stack_bytes());
    return fclose(records) ? EXIT_FAILURE : EXIT_SUCCESS;
}
