#include "relay.h"

#include "../print/messages.h"

clave_status relay_create(Relay *relay, size_t buffer_bytes)
{
    *relay = (Relay){.memory = system_allocate_pages(RELAY_BUFFERS * buffer_bytes),
                     .buffer_bytes = buffer_bytes};
    mutex_create(&relay->lock);
    condition_variable_create(&relay->changed);
    return relay->memory ? CLAVE_OK : FAIL_NO_MEMORY();
}

void relay_destroy(Relay *relay)
{
    condition_variable_destroy(&relay->changed);
    mutex_destroy(&relay->lock);
    system_free_pages(relay->memory);
}

static char *buffer_at(const Relay *relay, uint64_t turn)
{
    return relay->memory + turn % RELAY_BUFFERS * relay->buffer_bytes;
}

static void wake_and_unlock(Relay *relay)
{
    condition_variable_wake_all(&relay->changed);
    mutex_unlock(&relay->lock);
}

char *relay_begin_filling(Relay *relay)
{
    mutex_lock(&relay->lock);
    while (!relay->is_closed && relay->filled - relay->emptied == RELAY_BUFFERS)
        condition_variable_wait(&relay->changed, &relay->lock);
    char *buffer = relay->is_closed ? NULL : buffer_at(relay, relay->filled);
    mutex_unlock(&relay->lock);
    return buffer;
}

void relay_end_filling(Relay *relay, size_t size)
{
    mutex_lock(&relay->lock);
    relay->sizes[relay->filled++ % RELAY_BUFFERS] = size;
    wake_and_unlock(relay);
}

const char *relay_begin_emptying(Relay *relay, size_t *size)
{
    mutex_lock(&relay->lock);
    while (!relay->is_closed && relay->filled == relay->emptied)
        condition_variable_wait(&relay->changed, &relay->lock);
    const char *buffer = relay->filled == relay->emptied ? NULL : buffer_at(relay, relay->emptied);
    *size = relay->sizes[relay->emptied % RELAY_BUFFERS];
    mutex_unlock(&relay->lock);
    return buffer;
}

void relay_end_emptying(Relay *relay)
{
    mutex_lock(&relay->lock);
    relay->emptied++;
    wake_and_unlock(relay);
}

void relay_close(Relay *relay)
{
    mutex_lock(&relay->lock);
    relay->is_closed = true;
    wake_and_unlock(relay);
}
