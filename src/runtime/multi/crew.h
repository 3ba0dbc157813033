/* The devices of a context, and their workers. A worker has a queue and a thread of its own, so
 * that while one's piece is computed, the others' are read, uploaded and downloaded. */
#ifndef CLAVE_RUNTIME_MULTI_CREW_H
#define CLAVE_RUNTIME_MULTI_CREW_H

#include "runtime/context.h"

#include <clave/unstable/core.h>

/* The first member is at home: it has the context's queue, and the arrays that are not the host's.
 */
enum { HOME, MOST_MEMBERS = 16 };

typedef struct Member {
    const Device *device;
    Tuning tuning;
    clave_context *workers[MOST_WORKERS]; /* made at the first need */
    size_t worker_count;
    uint64_t pieces;     /* that it has done */
    const char *failure; /* why it is used no more, or NULL */
} Member;

typedef struct Record Record; /* see placement.c */

struct Crew {
    Catalogue catalogue; /* for its workers */
    Member members[MOST_MEMBERS];
    size_t count;
    bool shares;           /* several may work at once */
    bool wants_host;       /* for new results, so leaving them there costs nothing */
    clave_context *deputy; /* plans in place of a home that has failed */
    Record *records;
    clave_progress progress; /* or NULL */
    void *progress_state;
};

/* A crew starts as all zeros, and gets its home first. */
void crew_open(Crew *crew, const Queue *home, Catalogue catalogue);
/* Adds the other devices that a request, as for clave_context_create, calls for. */
clave_status crew_recruit(Crew *crew, const char *request);
void crew_close(Crew *crew);

/* Makes sure that a member has so many workers. */
clave_status crew_hire(const Crew *crew, Member *member, const Queue *home, size_t count);

/* Takes the last error as the member's failure. False, and does nothing, if no other is left. */
bool crew_dismiss(Crew *crew, Queue *home, size_t index);
/* Sets `deputy`, once home has been dismissed. */
clave_status crew_find_deputy(Crew *crew, Queue *home);

/* Gives the workers' device memory back, and adds what they did to the statistics. */
void crew_rest(const Crew *crew, clave_statistics *all);

#endif
