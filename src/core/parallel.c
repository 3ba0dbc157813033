#include "core/seat.h"
#include "core/system.h"

enum { MAX_THREADS = 256 };

typedef struct IndexedCall {
    void (*work)(void *state, size_t index);
    void *state;
    size_t index;
    Thread thread;
} IndexedCall;

static void run_call(void *argument)
{
    const IndexedCall *call = argument;
    call->work(call->state, call->index);
}

size_t system_threads_for(size_t items, size_t least, size_t max_threads)
{
    size_t wanted = items / least < max_threads ? items / least : max_threads;
    size_t processors = wanted > 1 ? system_processor_count() : 1;
    return wanted > 1 && wanted < processors ? wanted : processors;
}

void system_run_parallel(size_t count, void (*work)(void *state, size_t index), void *state)
{
    IndexedCall calls[MAX_THREADS];
    size_t started = 0;
    for (; started + 1 < count && started < MAX_THREADS; started++) {
        calls[started] = (IndexedCall){work, state, started, {run_call, &calls[started]}};
        if (!thread_start(&calls[started].thread))
            break;
        seat_send_away(&calls[started].thread);
    }
    for (size_t index = started; index < count; index++)
        work(state, index);
    for (size_t index = 0; index < started; index++)
        thread_join(&calls[index].thread);
}
