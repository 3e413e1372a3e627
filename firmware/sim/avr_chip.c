#include "avr_chip.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

#include <sim_hex.h>

avr_t *chip;
static unsigned lowest_stack;

static void skip_sleep(avr_t *avr, avr_cycle_count_t cycles) {}

void chip_create(const char *mcu)
{
    chip = avr_make_mcu_by_name(mcu);
    if (!chip) exit(EXIT_FAILURE);
    avr_init(chip);
    chip->frequency = CHIP_HZ;
    chip->sleep = skip_sleep;
    lowest_stack = chip->ramend;
}

void chip_load(const char *hex_path)
{
    ihex_chunk_p chunks = NULL;
    int count = read_ihex_chunks(hex_path, &chunks);
    if (count <= 0) exit(EXIT_FAILURE);
    for (int i = 0; i < count; i++) {
        bool fits = chunks[i].baseaddr + chunks[i].size <= chip->flashend + 1;
        if (!fits) errx(EXIT_FAILURE, "%s is larger than the chip's flash", hex_path);
        avr_loadcode(chip, chunks[i].data, chunks[i].size, chunks[i].baseaddr);
    }
}

static bool writes_spl(avr_flashaddr_t address)
{
    return ((chip->flash[address] | chip->flash[address + 1] << 8) & 0xFE0F) == 0xBE0D; /* out SPL, Rr */
}

bool chip_step(void)
{
    chip->run(chip);
    unsigned stack = chip->data[R_SPL] | chip->data[R_SPH] << 8;
    /* gcc moves the stack pointer by writing SPH, SREG and SPL; in between it means nothing. */
    if (stack < lowest_stack && !writes_spl(chip->pc) && !writes_spl(chip->pc + 2)) lowest_stack = stack;
    return chip->state == cpu_Running || chip->state == cpu_Sleeping;
}

unsigned chip_stack_bytes(void)
{
    return chip->ramend - lowest_stack;
}

avr_io_t *chip_peripheral(const char *kind)
{
    avr_io_t *first = NULL; /* the list is newest first */
    for (avr_io_t *io = chip->io_port; io; io = io->next) {
        if (!strcmp(io->kind, kind)) first = io;
    }
    return first;
}
