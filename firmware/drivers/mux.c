/* A CD74HC4067 in front of an analog pin. */
#include "drivers.h"

#define SETTLE_MS 3 /* so at least one whole millisecond */

bool mux_poll(const driver_target *target, driver_job *job)
{
    if (job->elapsed_ms >= SETTLE_MS) return analog_poll(target, job);
    board_pin_drive(RIG_MUX_S0, target->input & 1);
    board_pin_drive(RIG_MUX_S1, target->input & 2);
    board_pin_drive(RIG_MUX_S2, target->input & 4);
    board_pin_drive(RIG_MUX_S3, target->input & 8);
    return false;
}
