/* A copy of this process, and a channel from it, which posix/ and windows/ each provide. */
#ifndef CLAVE_CLI_PROCESS_H
#define CLAVE_CLI_PROCESS_H

#include <clave/clave.h>

/* What a process that has been asked to stop gets. */
enum { SECONDS_TO_TIDY = 1 };

typedef struct Process {
    intptr_t handle, channel, other_end;
} Process;

/* Comes first, so that the copy can be told which end is its own. Starting must follow. */
clave_status process_open_channel(Process *process);
clave_status process_start(Process *process, char **command_line);

/* Returns 1 for a byte, 0 once the process has gone, or -1 at the deadline, unless that is 0. */
int process_read_byte(const Process *process, double deadline, char *byte);

void process_ask_to_stop(const Process *process);

/* Ends it if it has not ended, and says how it did: "Segmentation fault". */
void process_end(const Process *process, char *ending, size_t capacity);

/* In the copy, which from then on does not outlive its parent. */
void process_take_channel(intptr_t channel);
void process_send(intptr_t channel, const char *bytes, size_t size);

#endif
