/* A CD74HC4067 in front of an analog pin. */
#include "drivers.h"

#define SETTLE_MS 3 /* so at least one whole millisecond */

driver_poll pin_poll;

bool mux_poll(const driver_args *args, driver_job *job)
{
    if (job->elapsed_ms >= SETTLE_MS) return pin_poll(args, job);
    board_pin_drive(RIG_MUX_S0, args->input & 1);
    board_pin_drive(RIG_MUX_S1, args->input & 2);
    board_pin_drive(RIG_MUX_S2, args->input & 4);
    board_pin_drive(RIG_MUX_S3, args->input & 8);
    return false;
}
