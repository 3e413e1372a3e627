// The Uno, the Nano and the Mega.
#include <Arduino.h>
#include <avr/eeprom.h>
#include <avr/sleep.h>
#include <avr/wdt.h>

#include "board.h"
#include "board_pins.h"

uint32_t board_kept[2] __attribute__((section(".noinit")));

static bool converting;

uint16_t board_analog_read(uint8_t pin)
{
    converting = true;
    return analogRead(pin);
}

void board_pin_drive(uint8_t pin, bool high)
{
    digitalWrite(pin, high);  // first, so that an active-low relay never sees a low
    pinMode(pin, OUTPUT);
}

static uint8_t *cell(uint16_t address) { return reinterpret_cast<uint8_t *>(address); }

uint8_t board_store_read(uint16_t address) { return eeprom_read_byte(cell(address)); }
void board_store_write(uint16_t address, uint8_t byte) { eeprom_update_byte(cell(address), byte); }
void board_store_commit() { eeprom_busy_wait(); }

#ifdef BOARD_OLD_BOOTLOADER
// That bootloader leaves the watchdog running after it has fired, and would be reset for ever. So restart
// without a reset.
ISR(WDT_vect, ISR_NAKED) { asm volatile("jmp 0"); }

static void start_watchdog()
{
    cli();
    WDTCSR = _BV(WDCE) | _BV(WDE);
    WDTCSR = _BV(WDIE) | _BV(WDP3);  // 4 s
    sei();
}
#else
static void start_watchdog() { wdt_enable(WDTO_4S); }
#endif

void setup()
{
    start_watchdog();
    Serial.begin(115200);
    nose_begin();
}

void loop()
{
    wdt_reset();
    converting = false;
    nose_poll();
    cli();
    if (!converting && !Serial.available()) {
        sleep_enable();  // idle, until a byte or the millisecond tick
        sei();           // takes effect after the next instruction, so neither is missed
        sleep_cpu();
        sleep_disable();
    }
    sei();
}
