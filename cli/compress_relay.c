#include "compress_relay.h"

#include "messages.h"

#include <stdlib.h>

clave_status relay_create(Relay *relay, size_t slot_bytes)
{
    *relay = (Relay){.memory = malloc(RELAY_SLOTS * slot_bytes), .slot_bytes = slot_bytes};
    pthread_mutex_init(&relay->lock, NULL);
    pthread_cond_init(&relay->changed, NULL);
    return relay->memory ? CLAVE_OK : FAIL_NO_MEMORY();
}

void relay_destroy(Relay *relay)
{
    pthread_cond_destroy(&relay->changed);
    pthread_mutex_destroy(&relay->lock);
    free(relay->memory);
}

static char *slot_at(const Relay *relay, uint64_t turn)
{
    return relay->memory + turn % RELAY_SLOTS * relay->slot_bytes;
}

static void announce_and_unlock(Relay *relay)
{
    pthread_cond_broadcast(&relay->changed);
    pthread_mutex_unlock(&relay->lock);
}

char *relay_begin_filling(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    while (!relay->is_closed && relay->filled - relay->emptied == RELAY_SLOTS)
        pthread_cond_wait(&relay->changed, &relay->lock);
    char *slot = relay->is_closed ? NULL : slot_at(relay, relay->filled);
    pthread_mutex_unlock(&relay->lock);
    return slot;
}

void relay_end_filling(Relay *relay, size_t size)
{
    pthread_mutex_lock(&relay->lock);
    relay->sizes[relay->filled++ % RELAY_SLOTS] = size;
    announce_and_unlock(relay);
}

const char *relay_begin_emptying(Relay *relay, size_t *size)
{
    pthread_mutex_lock(&relay->lock);
    while (!relay->is_closed && relay->filled == relay->emptied)
        pthread_cond_wait(&relay->changed, &relay->lock);
    const char *slot = relay->filled == relay->emptied ? NULL : slot_at(relay, relay->emptied);
    *size = relay->sizes[relay->emptied % RELAY_SLOTS];
    pthread_mutex_unlock(&relay->lock);
    return slot;
}

void relay_end_emptying(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->emptied++;
    announce_and_unlock(relay);
}

void relay_close(Relay *relay)
{
    pthread_mutex_lock(&relay->lock);
    relay->is_closed = true;
    announce_and_unlock(relay);
}
