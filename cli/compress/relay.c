#include "relay.h"

#include "../print/messages.h"

#include <stdlib.h>

clave_status relay_create(Relay *relay, size_t buffer_bytes)
{
    *relay = (Relay){.memory = malloc(RELAY_BUFFERS * buffer_bytes), .buffer_bytes = buffer_bytes};
    monitor_create(&relay->monitor);
    return relay->memory ? CLAVE_OK : FAIL_NO_MEMORY();
}

void relay_destroy(Relay *relay)
{
    monitor_destroy(&relay->monitor);
    free(relay->memory);
}

static char *buffer_at(const Relay *relay, uint64_t turn)
{
    return relay->memory + turn % RELAY_BUFFERS * relay->buffer_bytes;
}

static void announce_and_leave(Relay *relay)
{
    monitor_announce(&relay->monitor);
    monitor_leave(&relay->monitor);
}

char *relay_begin_filling(Relay *relay)
{
    monitor_enter(&relay->monitor);
    while (!relay->is_closed && relay->filled - relay->emptied == RELAY_BUFFERS)
        monitor_wait(&relay->monitor);
    char *buffer = relay->is_closed ? NULL : buffer_at(relay, relay->filled);
    monitor_leave(&relay->monitor);
    return buffer;
}

void relay_end_filling(Relay *relay, size_t size)
{
    monitor_enter(&relay->monitor);
    relay->sizes[relay->filled++ % RELAY_BUFFERS] = size;
    announce_and_leave(relay);
}

const char *relay_begin_emptying(Relay *relay, size_t *size)
{
    monitor_enter(&relay->monitor);
    while (!relay->is_closed && relay->filled == relay->emptied)
        monitor_wait(&relay->monitor);
    const char *buffer = relay->filled == relay->emptied ? NULL : buffer_at(relay, relay->emptied);
    *size = relay->sizes[relay->emptied % RELAY_BUFFERS];
    monitor_leave(&relay->monitor);
    return buffer;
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
