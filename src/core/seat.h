/* Keeping a thread on one processor. Only Linux does so. */
#ifndef CLAVE_CORE_SEAT_H
#define CLAVE_CORE_SEAT_H

#include "core/system.h"

typedef struct Seat Seat;

/* For the calling thread: processor number `rank` of those that it may run on. NULL unless those
 * are just `count`. Free it with free(). */
Seat *seat_find(size_t rank, size_t count);
/* Holds the thread there, or lets it run where it could before. Any thread may call this. */
void seat_hold(const Seat *seat, bool holds);

/* Linux often leaves a new thread waiting behind the one that started it. This moves it to another
 * processor, and leaves it free to move again. */
void seat_send_away(const Thread *thread);

#endif
