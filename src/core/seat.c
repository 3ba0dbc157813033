#include "core/seat.h"

#ifdef __linux__
#include <sched.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

struct Seat {
    pid_t process, thread;
    cpu_set_t allowed, own;
};

Seat *seat_find(size_t rank, size_t count)
{
    Seat found = {getpid(), (pid_t)syscall(SYS_gettid)};
    if (sched_getaffinity(0, sizeof found.allowed, &found.allowed) != 0 ||
        (size_t)CPU_COUNT(&found.allowed) != count)
        return NULL;
    for (size_t processor = 0, seen = 0; seen <= rank; processor++) {
        if (CPU_ISSET(processor, &found.allowed) && seen++ == rank)
            CPU_SET(processor, &found.own);
    }
    Seat *seat = malloc(sizeof *seat);
    if (seat)
        *seat = found;
    return seat;
}

/* A forked child must leave its parent's threads alone. */
void seat_hold(const Seat *seat, bool holds)
{
    if (seat->process == getpid())
        sched_setaffinity(seat->thread, sizeof seat->own, holds ? &seat->own : &seat->allowed);
}

void seat_send_away(const Thread *thread)
{
    cpu_set_t allowed, others;
    int own = sched_getcpu();
    if (own < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    others = allowed;
    CPU_CLR((size_t)own, &others);
    if (pthread_setaffinity_np(thread->native, sizeof others, &others) == 0)
        pthread_setaffinity_np(thread->native, sizeof allowed, &allowed);
}
#else
void seat_send_away(const Thread *thread)
{
    (void)thread;
}

Seat *seat_find(size_t rank, size_t count)
{
    (void)rank, (void)count;
    return NULL;
}

void seat_hold(const Seat *seat, bool holds)
{
    (void)seat, (void)holds;
}
#endif
