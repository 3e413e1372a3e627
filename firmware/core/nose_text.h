/* Names, and the lines that a person or the Serial Plotter reads. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define STYLE_PLOT 'p' /* any other stored style is text */

bool text_is_log_ratio(uint8_t channel);

/* Puts one of enum name on the wire. An index past the end gives no bytes. */
void text_put_name(uint8_t kind, uint8_t index);

void text_print_banner(void);

/* Prints a sweep's values and the verdict in nose_results. */
void text_print_sample(const int32_t *values, bool has_baseline);
