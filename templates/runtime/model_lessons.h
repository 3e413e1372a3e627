/* Teaching: the running mean of the rows taught for each class. It knows nothing of the classifier. */

/* A build with no slots has no such member, so they are reached by a cast. The slots in use come first. */
MODEL_INLINE const model_lesson *model_slots(const model_lessons *lessons)
{
    return (const model_lesson *)(const void *)lessons;
}

/* The slot that holds a class, else the first free one, else LESSON_SLOTS. */
static inline uint8_t model_slot_of(const model_lessons *lessons, uint8_t label)
{
    const model_lesson *lesson = model_slots(lessons);
    uint8_t slot = 0;
    for (; slot != MODEL_LESSON_SLOTS && lesson->rows && lesson->label != label; slot++) lesson++;
    return slot;
}

/* False for a free slot, past the last one, or if `lessons` is NULL. */
MODEL_INLINE bool model_is_taken(const model_lessons *lessons, uint8_t slot)
{
    return MODEL_LESSON_SLOTS && lessons && slot != MODEL_LESSON_SLOTS && model_slots(lessons)[slot].rows;
}

static inline const model_lesson *model_lesson_of(const model_lessons *lessons, uint8_t label)
{
    uint8_t slot = lessons ? model_slot_of(lessons, label) : MODEL_LESSON_SLOTS;
    return model_is_taken(lessons, slot) ? model_slots(lessons) + slot : NULL;
}

uint8_t model_class_count(const model_lessons *lessons)
{
    uint8_t count = MODEL_CLASS_COUNT;
    while (count < UINT8_MAX && model_lesson_of(lessons, count)) count++;
    return count;
}

bool model_teach(model_lessons *lessons, uint8_t class_index, const int16_t *features)
{
    uint8_t slot = model_slot_of(lessons, class_index);
    if (slot == MODEL_LESSON_SLOTS || class_index == UINT8_MAX) return false;
    if (class_index > model_class_count(lessons)) return false;

    model_lesson *lesson = (model_lesson *)(void *)lessons + slot;
    lesson->label = class_index;
    if (lesson->rows < UINT8_MAX) lesson->rows++;
    for (uint16_t i = 0; i < MODEL_FEATURE_COUNT; i++) {
        if (lesson->rows == 1) lesson->centre[i] = MODEL_MISSING;
        if (features[i] == MODEL_MISSING) continue;
        /* In 256ths above INT16_MIN, so that nothing is negative. */
        uint32_t sample = (uint32_t)((uint16_t)features[i] ^ 0x8000u) << 8 | 128;
        uint32_t mean = (uint32_t)((uint16_t)lesson->centre[i] ^ 0x8000u) << 8 | lesson->fraction[i];
        uint32_t move = ((sample > mean ? sample - mean : mean - sample) + lesson->rows / 2) / lesson->rows;
        mean = lesson->centre[i] == MODEL_MISSING ? sample : sample > mean ? mean + move : mean - move;
        lesson->centre[i] = (int16_t)((int32_t)(mean >> 8) + INT16_MIN);
        lesson->fraction[i] = (uint8_t)mean;
    }
    return true;
}

const int16_t *model_taught_centre(const model_lessons *lessons, uint8_t class_index)
{
    const model_lesson *lesson = model_lesson_of(lessons, class_index);
    return lesson ? lesson->centre : NULL;
}
