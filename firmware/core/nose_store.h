/* Persistent storage. Each record has two copies, and a save replaces the older one. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "board.h"

#define STORE_STYLE_ADDRESS 0u
#define STORE_LABEL_BYTES 32u /* a taught class's name and its NUL */
#define STORE_LABEL_ADDRESS(label) (BOARD_STORE_BYTES - STORE_LABEL_BYTES * ((label) + 1u))

enum store_record { STORE_BASELINE = 1, STORE_LESSONS = 2 };

/* The records that are waiting to be written, or being written. Leave their bytes alone until then. */
extern uint8_t store_unsaved;

/* Fills the record from its newest valid copy, and returns false if it has none. */
bool store_load(uint8_t record);

/* Writes one byte of the unsaved records. */
void store_poll(void);
