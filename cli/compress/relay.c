#include "relay.h"

#include "../print/messages.h"

#include <stdlib.h>

clave_status relay_create(Relay *relay, size_t slot_bytes)
{
    *relay = (Relay){.memory = malloc(RELAY_SLOTS * slot_bytes), .slot_bytes = slot_bytes};
    monitor_create(&relay->monitor);
    return relay->memory ? CLAVE_OK : FAIL_NO_MEMORY();
}

void relay_destroy(Relay *relay)
{
    monitor_destroy(&relay->monitor);
    free(relay->memory);
}

static char *slot_at(const Relay *relay, uint64_t turn)
{
    return relay->memory + turn % RELAY_SLOTS * relay->slot_bytes;
}

static void announce_and_leave(Relay *relay)
{
    monitor_announce(&relay->monitor);
    monitor_leave(&relay->monitor);
}

char *relay_begin_filling(Relay *relay)
{
    monitor_enter(&relay->monitor);
    while (!relay->is_closed && relay->filled - relay->emptied == RELAY_SLOTS)
        monitor_wait(&relay->monitor);
    char *slot = relay->is_closed ? NULL : slot_at(relay, relay->filled);
    monitor_leave(&relay->monitor);
    return slot;
}

void relay_end_filling(Relay *relay, size_t size)
{
    monitor_enter(&relay->monitor);
    relay->sizes[relay->filled++ % RELAY_SLOTS] = size;
    announce_and_leave(relay);
}

const char *relay_begin_emptying(Relay *relay, size_t *size)
{
    monitor_enter(&relay->monitor);
    while (!relay->is_closed && relay->filled == relay->emptied)
        monitor_wait(&relay->monitor);
    const char *slot = relay->filled == relay->emptied ? NULL : slot_at(relay, relay->emptied);
    *size = relay->sizes[relay->emptied % RELAY_SLOTS];
    monitor_leave(&relay->monitor);
    return slot;
}

void relay_end_emptying(Relay *relay)
{
    monitor_enter(&relay->monitor);
    relay->emptied++;
    announce_and_leave(relay);
}

void relay_close(Relay *relay)
{
    monitor_enter(&relay->monitor);
    relay->is_closed = true;
    announce_and_leave(relay);
}
