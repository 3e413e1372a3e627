/* Usage: BOARD SWEEP_FD ARGUMENT... Prints the port, then answers each line of stdin with one line, and
 * ends when stdin does. The commands are those of fuzzynose.sim.board. */
#define _GNU_SOURCE
#include <err.h>
#include <inttypes.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "bench.h"

#define LINE_SIZE 256

static FILE *replies, *sweep_requests, *sweep_replies;

static double speed;  /* simulated seconds in a real one, at most */
static int hurry;     /* whether to ignore `speed` while the line is busy */
static uint64_t advance_to_ns, sweep_period_ns, next_sweep_ns;
static bool first_sweep = true;
static long writes_before_cut = -1;
static bool power_is_cut;

static void reset(bool power_cut)
{
    cpu_reset(power_cut);
    parts_pins_changed();
    if (power_cut) parts_power_on();
    next_sweep_ns = 0;
    first_sweep = true;
}

uint8_t bench_store_write(uint8_t byte)
{
    if (writes_before_cut < 0 || writes_before_cut--) return byte;
    power_is_cut = true;
    return byte ^ 0x5A; /* the cut spoils the byte that was being written */
}

bool bench_has_power(void)
{
    return !power_is_cut;
}

/* At the start of each sweep, Python may change what the sensors give. */
void bench_sensing(void)
{
    if (!sweep_period_ns || cpu_ns() < next_sweep_ns) return;
    next_sweep_ns = cpu_ns() + sweep_period_ns - sweep_period_ns / 8;
    fprintf(sweep_requests, "%d\n", first_sweep);
    fflush(sweep_requests);
    first_sweep = false;
    char command[LINE_SIZE];
    while (fgets(command, sizeof command, sweep_replies) && parts_obey(command)) {}
}

static void obey(const char *command)
{
    uint64_t a, b;
    long long answer = 0;
    if (sscanf(command, "advance %" SCNu64, &a) == 1) {
        advance_to_ns = cpu_ns() + a + 1;
        return;
    }
    if (sscanf(command, "reset %" SCNu64, &a) == 1) reset(a);
    else if (sscanf(command, "sweeps %" SCNu64, &sweep_period_ns) == 1) next_sweep_ns = 0;
    else if (sscanf(command, "millis %" SCNu64 " %" SCNu64, &a, &b) == 2) cpu_start_millis_at(a, b);
    else if (sscanf(command, "pin %" SCNu64, &a) == 1) answer = cpu_pin(a);
    else if (sscanf(command, "peek %" SCNu64, &a) == 1) answer = cpu_store()[a % STORE_BYTES];
    else if (sscanf(command, "poke %" SCNu64 " %" SCNu64, &a, &b) == 2) cpu_store()[a % STORE_BYTES] = b;
    else if (!strcmp(command, "stack\n")) answer = cpu_stack_bytes();
    else if (!strcmp(command, "time\n")) answer = cpu_ns();
    else if (sscanf(command, "cut %" SCNu64, &a) == 1) writes_before_cut = a;
    else if (sscanf(command, "pace %lf %d", &speed, &hurry) != 2 && !parts_obey(command)) {
        errx(EXIT_FAILURE, "unknown command: %s", command);
    }
    fprintf(replies, "%lld\n", answer);
}

static double wall_s(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec + 1e-9 * now.tv_nsec;
}

/* How long to wait before running on, in real milliseconds. */
static int pause_ms(void)
{
    static double due_s;
    static uint64_t counted_ns;
    double now_s = wall_s(), ran_s = 1e-9 * (cpu_ns() - counted_ns);
    counted_ns = cpu_ns();
    if (advance_to_ns) return 0;
    if (speed == 0 || line_is_blocked()) return 100;
    if (hurry && line_is_busy()) {
        due_s = now_s;
        return 0;
    }
    /* A bootloader's time limits are meant for a real uploader. */
    due_s += ran_s / (cpu_in_bootloader() && speed > 1 ? 1 : speed);
    if (due_s < now_s - 0.1) due_s = now_s - 0.1;
    if (due_s > now_s + 0.1) due_s = now_s + 0.1;
    return due_s > now_s + 0.003 ? (int)(1000 * (due_s - now_s)) : 0;
}

int main(int argc, char **argv)
{
    if (argc < 3) return EXIT_FAILURE;
    replies = fdopen(dup(STDOUT_FILENO), "w");
    dup2(STDERR_FILENO, STDOUT_FILENO); /* simavr prints to stdout */
    sweep_requests = fdopen(atoi(argv[1]), "w");
    sweep_replies = fdopen(dup(atoi(argv[1])), "r");
    setvbuf(replies, NULL, _IOLBF, 0);
    setvbuf(stdin, NULL, _IONBF, 0);
    signal(SIGINT, SIG_IGN); /* Ctrl-C is the parent's to handle */

    cpu_create(argc - 2, argv + 2);
    reset(true);
    fprintf(replies, "%s\n", line_open());
    for (;;) {
        if (line_service()) reset(false);
        if (advance_to_ns && cpu_ns() >= advance_to_ns) {
            advance_to_ns = 0;
            fputs("0\n", replies);
        }
        struct pollfd commands = {STDIN_FILENO, POLLIN, 0};
        if (poll(&commands, 1, 0) > 0) {
            char command[LINE_SIZE];
            if (!fgets(command, sizeof command, stdin)) return EXIT_SUCCESS;
            obey(command);
            continue;
        }
        int waiting_ms = pause_ms();
        if (waiting_ms) line_wait(STDIN_FILENO, waiting_ms);
        else cpu_run();
        if (power_is_cut) reset(true);
        power_is_cut = false;
    }
}
