/* Bytes in, bytes out and a stopwatch, for a program that fuzzynose.sim.bare runs with no framework.
 *
 * bare_read() ends the run when the input is used up, and so does returning from main().
 * bare_start() and bare_stop() report what runs between them: cycles on AVR, instructions on RV32. */
#pragma once

#include <stdint.h>

#define BARE_INLINE static inline __attribute__((always_inline))

#ifdef __AVR__
#include <avr/io.h>

BARE_INLINE uint8_t bare_read(void) { return GPIOR1; }
BARE_INLINE void bare_write(uint8_t byte) { GPIOR1 = byte; }

#define BARE_MARK "I"(_SFR_IO_ADDR(GPIOR0))
BARE_INLINE void bare_start(void) { __asm__ volatile("out %0, %1" ::BARE_MARK, "r"((uint8_t)1) : "memory"); }
BARE_INLINE void bare_stop(void) { __asm__ volatile("out %0, __zero_reg__" ::BARE_MARK : "memory"); }

#else

#ifdef __cplusplus
extern "C" {
#endif
uint8_t bare_read(void);
void bare_write(uint8_t byte);
void bare_report_span(uint32_t instructions);
#ifdef __cplusplus
}
#endif

/* mscratch holds the count at the start, so the stopwatch takes no register from the code under test. */
#define BARE_CSR(code) ".option push\n.option arch, +zicsr\n" code "\n.option pop"

BARE_INLINE void bare_start(void)
{
    __asm__ volatile(BARE_CSR("csrr t6, minstret\ncsrw mscratch, t6") ::: "t6", "memory");
}

BARE_INLINE void bare_stop(void)
{
    uint32_t now, then;
    __asm__ volatile(BARE_CSR("csrr %0, minstret\ncsrr %1, mscratch") : "=r"(now), "=r"(then) :: "memory");
    bare_report_span(now - then - 2);
}

#endif
