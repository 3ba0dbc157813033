#include "tape/history.h"

#include "core/integer.h"

#include <string.h>

enum { RISE = 4, WANDERING = 3 * RISE, HIGHEST = 5 * RISE };

Memory *history_recall(History *history, uint64_t hash, bool *is_new)
{
    Memory *set = history->sets[hash % HISTORY_SETS];
    size_t way = 0;
    while (way < HISTORY_WAYS - 1 && set[way].hash != hash)
        way++;
    *is_new = set[way].hash != hash;
    Memory found = *is_new ? (Memory){hash} : set[way];
    memmove(set + 1, set, way * sizeof *set);
    *set = found;
    return set;
}

bool history_wanders(History *history, uint64_t kind, uint64_t shapes, bool are_new)
{
    Memory *memory = history_recall(history, kind, &(bool){0});
    int64_t score = memory->score + (are_new && memory->shapes != shapes ? RISE : -1);
    memory->shapes = shapes;
    memory->score = min_i64(max_i64(score, 0), HIGHEST);
    return memory->score >= WANDERING;
}
