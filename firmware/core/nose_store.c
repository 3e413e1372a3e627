#include "nose_store.h"

#include "nose_baseline.h"
#include "nose_model.h"
#include "nose_wire.h"

uint8_t store_unsaved;

#if NOSE_BASELINE_COUNT || NOSE_LESSON_SLOTS

/* A copy is a header, the record's bytes, and a CRC-32 that also covers its owner's tag and its labels. */
enum { AT_VERSION, AT_GENERATION, AT_LABELS, HEADER_BYTES, OVERHEAD_BYTES = HEADER_BYTES + 4 };

/* A baseline of version 1 has zeros where one of version 2 says how far it has moved. */
#define LESSONS_VERSION 1
#define BASELINE_VERSION 2
#define BASELINE_ADDRESS (STORE_STYLE_ADDRESS + 1u)
#define LESSONS_ADDRESS \
    (BOARD_STORE_BYTES - STORE_LABEL_BYTES * NOSE_STORED_SLOTS - 2u * (NOSE_STORED_LESSON_BYTES + OVERHEAD_BYTES))

/* Its subtraction wraps if the lessons alone are too large. */
typedef char records_fit_the_store[BASELINE_ADDRESS + 2u * (NOSE_BASELINE_BYTES + OVERHEAD_BYTES) <= LESSONS_ADDRESS &&
                                   LESSONS_ADDRESS < BOARD_STORE_BYTES ? 1 : -1];

static struct {
    uint8_t record, generation;
    uint16_t address, done;
    uint32_t crc;
} saving;

static bool is_lessons(uint8_t record)
{
    return !NOSE_BASELINE_COUNT || (NOSE_LESSON_SLOTS && record == STORE_LESSONS);
}

static uint8_t version_of(uint8_t record)
{
    return is_lessons(record) ? LESSONS_VERSION : BASELINE_VERSION;
}

static uint16_t size_of(uint8_t record)
{
    return is_lessons(record) ? NOSE_STORED_LESSON_BYTES : NOSE_BASELINE_BYTES;
}

/* The rest is stored as zeros. */
static uint16_t size_in_ram(uint8_t record)
{
    return is_lessons(record) ? NOSE_LESSON_BYTES : NOSE_BASELINE_BYTES;
}

static uint8_t *bytes_of(uint8_t record)
{
    return is_lessons(record) ? NOSE_LESSONS : NOSE_BASELINE;
}

static uint16_t first_copy(uint8_t record)
{
    return is_lessons(record) ? LESSONS_ADDRESS : BASELINE_ADDRESS;
}

static uint32_t crc_of(uint32_t crc, uint16_t address, uint16_t count)
{
    while (count--) crc = wire_crc(crc, board_store_read(address++));
    return crc;
}

static uint32_t first_crc(uint8_t record, uint8_t labels)
{
    if (!is_lessons(record)) return NOSE_BASELINE_TAG;
    uint16_t count = (uint16_t)(STORE_LABEL_BYTES * labels);
    return crc_of(NOSE_FINGERPRINT, (uint16_t)(BOARD_STORE_BYTES - count), count);
}

/* The address of the newest valid copy, or 0. */
static uint16_t newest_copy(uint8_t record)
{
    uint16_t span = (uint16_t)(size_of(record) + OVERHEAD_BYTES), copy = first_copy(record), newest = 0;
    uint8_t newest_generation = 0;
    for (uint8_t left = 2; left; left--, copy = (uint16_t)(copy + span)) {
        uint8_t labels = board_store_read(copy + AT_LABELS);
        uint8_t generation = board_store_read(copy + AT_GENERATION);
        if (board_store_read(copy + AT_VERSION) > version_of(record) || labels > NOSE_STORED_SLOTS) continue;
        if (crc_of(first_crc(record, labels), copy, span) != WIRE_CRC_RESIDUE) continue;
        if (newest && generation != (uint8_t)(newest_generation + 1)) continue;
        newest = copy;
        newest_generation = generation;
    }
    return newest;
}

bool store_load(uint8_t record)
{
    if (store_unsaved & record) return true;
    uint16_t copy = newest_copy(record);
    uint8_t *bytes = bytes_of(record);
    for (uint16_t i = 0; i < size_in_ram(record); i++) {
        bytes[i] = copy ? board_store_read((uint16_t)(copy + HEADER_BYTES + i)) : 0;
    }
    return copy != 0;
}

void store_poll(void)
{
    if (!store_unsaved) return;
    if (!saving.done) saving.record = store_unsaved & STORE_LESSONS ? STORE_LESSONS : STORE_BASELINE;
    uint8_t record = saving.record, labels = is_lessons(record) ? nose_taught_count() : 0, byte;
    uint16_t size = size_of(record), at = saving.done++;

    if (at == AT_VERSION) {
        uint16_t newest = newest_copy(record);
        saving.address = first_copy(record);
        if (newest == saving.address) saving.address = (uint16_t)(newest + size + OVERHEAD_BYTES);
        saving.generation = newest ? (uint8_t)(board_store_read(newest + AT_GENERATION) + 1) : 0;
        saving.crc = first_crc(record, labels);
        byte = version_of(record);
    } else if (at < HEADER_BYTES) {
        byte = at == AT_GENERATION ? saving.generation : labels;
    } else if (at < HEADER_BYTES + size) {
        byte = at < HEADER_BYTES + size_in_ram(record) ? bytes_of(record)[at - HEADER_BYTES] : 0;
    } else {
        byte = (uint8_t)~saving.crc;
    }
    saving.crc = at < HEADER_BYTES + size ? wire_crc(saving.crc, byte) : saving.crc >> 8;
    board_store_write((uint16_t)(saving.address + at), byte);

    if (saving.done == size + OVERHEAD_BYTES) {
        board_store_commit();
        store_unsaved &= (uint8_t)~record;
        saving.done = 0;
    }
}

#endif
