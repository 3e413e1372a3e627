/* The user's own action on a verdict, such as a relay or an LED. */
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define NOSE_NO_SMELL 255

/* Called after each sample with the class's index. It gets NOSE_NO_SMELL instead at reset, when a
 * host pauses the sampling, and whenever the status is not "ok". It must return within a few ms. */
void nose_on_verdict(uint8_t smell, uint8_t confidence);

#ifdef __cplusplus
}
#endif
