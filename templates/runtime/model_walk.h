/* Walks trees that are stored as one string of bytes. Words are little-endian.
 *
 * A node asks whether a feature is below a threshold. It holds a key and then a link.
 * The key is a byte, the feature's index, and a word, the threshold. If IS_PACKED it is one word: the index above
 * 12 bits of threshold, less THRESHOLD_BASE. If IS_OFFSET the index is doubled.
 *
 * The subtree for "below" follows the node. A link from FIRST_SKIP up says how many SKIP_UNITs that subtree takes.
 * After the link FAR_LINK come a distance of FAR_BYTES and then FAR_PADDING, if FAR_BYTES is not 0.
 * Any other link holds a leaf or two, and a side that has no class goes to the next node. With HAS_NIBBLES it is the
 * classes above and below, where CLASS_COUNT is none. Otherwise it is the class below; or CLASS_COUNT + the class
 * below, and then a byte, the class above; or 2 CLASS_COUNT + 1 + the class above. */

/* Each reads from flash and moves on, which an AVR does in one instruction a byte. */
#ifdef __AVR_HAVE_LPMX__
#define MODEL_NEXT_U8(to, at) __asm__("lpm %0, Z+" : "=r"(to), "+z"(at))
#define MODEL_NEXT_U16(to, at) __asm__("lpm %A0, Z+\n\tlpm %B0, Z+" : "=r"(to), "+z"(at))
#define MODEL_NEXT_KEY(nibble, rest, at) \
    __asm__("lpm %A1, Z+\n\tlpm %0, Z+\n\tmov %B1, %0\n\tandi %B1, 15\n\tswap %0\n\tandi %0, 15" \
            : "=d"(nibble), "=d"(rest), "+z"(at))
#else
#define MODEL_NEXT_U8(to, at) (to = MODEL_READ_U8(at), at += 1)
#define MODEL_NEXT_U16(to, at) (to = (uint16_t)(MODEL_READ_U8(at) | (unsigned)MODEL_READ_U8(at + 1) << 8), at += 2)
#define MODEL_NEXT_KEY(nibble, rest, at) (MODEL_NEXT_U16(rest, at), nibble = (uint8_t)(rest >> 12), rest &= 0xFFF)
#endif

/* The class for which the tree at `at` votes. */
static uint8_t model_walk(const int16_t *features, const uint8_t *at)
{
    const unsigned classes = MODEL_CLASS_COUNT;
    for (;;) {
        uint8_t feature;
        uint16_t word;
        model_link link;
        if (MODEL_IS_PACKED) {
            MODEL_NEXT_KEY(feature, word, at);
        } else {
            MODEL_NEXT_U8(feature, at);
            MODEL_NEXT_U16(word, at);
        }
        if (sizeof link == 1) MODEL_NEXT_U8(link, at);
        else MODEL_NEXT_U16(link, at);
        const int16_t threshold = (int16_t)((int16_t)word + MODEL_THRESHOLD_BASE);
        const int16_t value =
            MODEL_IS_OFFSET ? *(const int16_t *)(const void *)((const uint8_t *)features + feature) : features[feature];

        if (value < threshold) {
            if (MODEL_HAS_NIBBLES) {
                if (link >= MODEL_FIRST_SKIP) continue;
                link &= 15;
                if (link == classes) continue;
            } else if (link > 2 * classes) {
                continue;
            }
            if (MODEL_FAR_BYTES && link == MODEL_FAR_LINK) {
                at += MODEL_FAR_BYTES + MODEL_FAR_PADDING;
                continue;
            }
            return (uint8_t)(MODEL_HAS_NIBBLES || link < classes ? link : link - classes);
        }
        if (link >= MODEL_FIRST_SKIP) {
            at += (model_link)(link - MODEL_FIRST_SKIP) * (unsigned)MODEL_SKIP_UNIT;
            continue;
        }
        if (MODEL_HAS_NIBBLES ? link >= MODEL_FIRST_SKIP - 16 : link < classes) continue;
        if (MODEL_FAR_BYTES && link == MODEL_FAR_LINK) {
            MODEL_NEXT_U16(word, at);
            if (MODEL_FAR_BYTES == 4) {
                uint16_t high_word;
                MODEL_NEXT_U16(high_word, at);
                at += (uint32_t)high_word << 16;
            }
            at += word;
            continue;
        }
        if (MODEL_HAS_NIBBLES) return (uint8_t)(link >> 4);
        return link < 2 * classes ? MODEL_READ_U8(at) : (uint8_t)(link - (2 * classes + 1));
    }
}

/* Whether `leader` wins however the other trees vote. `spare` is its votes less the trees that are left. */
static inline uint8_t model_is_safe(const uint8_t *votes, uint8_t leader, uint8_t spare)
{
    uint8_t rival = 0;
    for (; rival < leader; rival++) {
        if (*votes++ >= spare) return 0;
    }
    while (++rival < MODEL_CLASS_COUNT) {
        if (*++votes > spare) return 0;
    }
    return 1;
}
