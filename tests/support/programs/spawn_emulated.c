/* Preloaded under qemu, so that the command's worker is emulated too, on a system that has not been
 * set up to run another processor's programs. */
#include <spawn.h>
#include <stdlib.h>
#include <unistd.h>

enum { MAX_WORDS = 64 };

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name) */
int posix_spawnp(pid_t *started, const char *path, const posix_spawn_file_actions_t *actions,
                 const posix_spawnattr_t *attributes, char *const words[], char *const variables[])
{
    char *emulated[MAX_WORDS] = {"/usr/bin/qemu-aarch64", (char *)path};
    for (size_t i = 1; words[i] && i + 2 < MAX_WORDS; i++)
        emulated[i + 1] = words[i];
    /* The emulator's own loader cannot take this library. */
    unsetenv("LD_PRELOAD");
    return posix_spawn(started, *emulated, actions, attributes, emulated, variables);
}
