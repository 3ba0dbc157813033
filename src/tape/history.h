/* What a tape remembers of the jobs that it has run, by their hashes. A collision costs only time.
 */
#ifndef CLAVE_TAPE_HISTORY_H
#define CLAVE_TAPE_HISTORY_H

#include "core/integer.h"

#include <stdbool.h>

enum { HEATS = 509, COURSES = 61 };

/* Of jobs that have the same calls and shapes: how long loops have taken over them in all. */
typedef struct Heat {
    uint64_t hash;
    double seconds;
} Heat;

/* Of those that have the same calls: a score that rises with each new shape, and else falls. */
typedef struct Course {
    uint64_t kind, shapes;
    int64_t score;
} Course;

typedef struct History {
    Heat heats[HEATS];
    Course courses[COURSES];
} History;

static inline uint64_t history_mix(uint64_t hash, uint64_t word)
{
    hash = (hash ^ word) * UINT64_C(0x9E3779B97F4A7C15);
    return hash ^ hash >> 32;
}

static inline Heat *history_heat(History *history, uint64_t hash, bool *is_new)
{
    Heat *heat = &history->heats[hash % HEATS];
    *is_new = heat->hash != hash;
    if (*is_new)
        *heat = (Heat){hash};
    return heat;
}

/* Whether work of this kind has other shapes each time, so that no plan would be used again. */
static inline bool history_wanders(History *history, uint64_t kind, uint64_t shapes, bool are_new)
{
    enum { RISE = 4, WANDERING = 3 * RISE, HIGHEST = 5 * RISE };
    Course *course = &history->courses[kind % COURSES];
    int64_t score = course->score + (are_new && course->shapes != shapes ? RISE : -1);
    *course =
        (Course){kind, shapes, course->kind == kind ? min_i64(max_i64(score, 0), HIGHEST) : 0};
    return course->score >= WANDERING;
}

#endif
