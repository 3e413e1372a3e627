/* The numbers of the serial protocol. */
#pragma once

#define PROTOCOL_VERSION 1
#define READ_BYTES 48

/* A frame's first byte. A reply repeats its request's. */
enum kind {
    KIND_REFUSED = 0x01,
    KIND_DAMAGED,
    KIND_SAMPLE,

    KIND_LEVELS = 0x0E,
    KIND_PROBE, /* only firmware for recording has it */
    KIND_HELLO,
    KIND_LIVE,
    KIND_NAME,
    KIND_STYLE,
    KIND_BASELINE,
    KIND_HOLD,

    /* These are refused unless the board is held. */
    KIND_READ,
    KIND_LABEL,
    KIND_SAVE,
    KIND_STEP,
    KIND_RESTART_AND_STEP,
    KIND_CLASSIFY,
    KIND_GRANULATE,
    KIND_TEACH,
    KIND_RESTORE,
    KIND_INTERVALS
};

enum probe { PROBE_RIG, PROBE_RAW, PROBE_SWEEP, PROBE_PIN, PROBE_I2C };

enum name { NAME_CHANNEL, NAME_INPUT, NAME_CLASS };

enum area { AREA_RESULTS, AREA_SCORES, AREA_FEATURES, AREA_LESSONS, AREA_STATE };

/* What the host has asked for. */
enum mode { MODE_FRAMES = 1, MODE_FEATURES = 2, MODE_PURGE = 4, MODE_HELD = 8 };

/* The model's own, and after them the core's. */
enum status { STATUS_OK, STATUS_UNKNOWN, STATUS_WARMING_UP, STATUS_FAULT };
enum cause {
    CAUSE_NONE,
    CAUSE_OUT_OF_RANGE = 3,
    CAUSE_CHANNEL_FAILED = 8,
    CAUSE_HEATING,
    CAUSE_NO_BASELINE,
    CAUSE_TAKING_BASELINE,
    CAUSE_NO_MODEL,
    CAUSE_BASELINE_REFUSED,
    CAUSE_STALE_BASELINE
};

/* A sample's tag is these flags, and one of enum air. */
enum sample_flag {
    SAMPLE_STEPPED = 1,
    SAMPLE_FRESH = 2,
    SAMPLE_HAS_BASELINE = 4,
    SAMPLE_HAS_FEATURES = 8,
    SAMPLE_MOVING = 16,
    SAMPLE_NAMED_CLEAN = 128
};

/* Against the baseline. */
enum air { AIR_CLEAN = 0, AIR_CLEANER = 32, AIR_DIRTIER = 64, AIR_SMELL = 96 };
