/* The serial line between the simulated board and a pseudo-terminal. */
#define _GNU_SOURCE
#include <err.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <termios.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/inotify.h>
#endif

#include "bench.h"

#define LINGER_NS 20000000u /* the line counts as busy for this long after a request */

static int master, openings = -1;
static bool attached;
static uint8_t incoming[4096], outgoing[65536];
static size_t taken, received, unsent;
static uint64_t busy_until_ns;

const char *line_open(void)
{
    master = posix_openpt(O_RDWR | O_NOCTTY);
    if (master < 0 || grantpt(master) || unlockpt(master)) err(EXIT_FAILURE, "cannot make a pseudo-terminal");
    const char *path = ptsname(master);
    int client = open(path, O_RDWR | O_NOCTTY);
    struct termios settings;
    tcgetattr(client, &settings);
    cfmakeraw(&settings);
    tcsetattr(client, TCSANOW, &settings);
    close(client);
    fcntl(master, F_SETFL, O_NONBLOCK);
#ifdef __linux__
    /* A pseudo-terminal has no DTR to reset the board by, so watch for it to be opened. */
    openings = inotify_init1(IN_NONBLOCK);
    inotify_add_watch(openings, path, IN_OPEN);
#endif
    return path;
}

bool line_service(void)
{
    struct pollfd watched[] = {{master, POLLIN, 0}, {openings, POLLIN, 0}};
    poll(watched, 2, 0);
    bool was_attached = attached;
    attached = !(watched[0].revents & POLLHUP);
    char events[1024];
    if (openings < 0 ? attached && !was_attached : watched[1].revents && read(openings, events, sizeof events) > 0) {
        taken = received = unsent = 0;
        return true;
    }
    if (watched[0].revents & POLLIN) {
        received -= taken;
        memmove(incoming, incoming + taken, received);
        taken = 0;
        ssize_t count = read(master, incoming + received, sizeof incoming - received);
        if (count > 0) received += count;
    }
    if (unsent) {
        ssize_t count = attached ? write(master, outgoing, unsent) : (ssize_t)unsent;
        if (count > 0) memmove(outgoing, outgoing + count, unsent -= count);
    }
    return false;
}

void line_wait(int other_fd, int most_ms)
{
    short wanted = (line_has_byte() ? 0 : POLLIN) | (unsent ? POLLOUT : 0);
    struct pollfd watched[] = {{attached ? master : -1, wanted, 0}, {openings, POLLIN, 0}, {other_fd, POLLIN, 0}};
    poll(watched, 3, most_ms);
}

bool line_is_busy(void)
{
    return line_has_byte() || cpu_ns() < busy_until_ns;
}

bool line_is_blocked(void)
{
    return unsent > sizeof outgoing / 2;
}

bool line_has_byte(void)
{
    return taken < received;
}

uint8_t line_take(void)
{
    busy_until_ns = cpu_ns() + LINGER_NS;
    return incoming[taken++];
}

void line_send(uint8_t byte)
{
    if (unsent < sizeof outgoing) outgoing[unsent++] = byte;
}
