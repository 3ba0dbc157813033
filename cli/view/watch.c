#include "watch.h"

#include "../system/host.h"

#include <string.h>
#include <sys/stat.h>

static const double seconds_between_looks = 0.04;

static Stamp stamp_of(const char *path)
{
    struct stat facts;
    if (!path || stat(path, &facts) != 0 || !S_ISREG(facts.st_mode))
        return (Stamp){0};
    return (Stamp){(int64_t)facts.st_ino, facts.st_size, facts.st_ctim.tv_sec,
                   facts.st_ctim.tv_nsec};
}

static bool are_same(Stamp a, Stamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

Watch watch_start(const char *path)
{
    Stamp stamp = stamp_of(path);
    return (Watch){are_same(stamp, (Stamp){0}) ? NULL : path, stamp, stamp};
}

/* A file that is missing, or that differs from one look to the next, is still being saved. */
bool watch_has_changed(Watch *watch)
{
    if (!watch->path || host_seconds() < watch->next_look)
        return false;
    watch->next_look = host_seconds() + seconds_between_looks;
    Stamp before = watch->seen;
    watch->seen = stamp_of(watch->path);
    if (!are_same(watch->seen, before) || are_same(before, (Stamp){0}) ||
        are_same(before, watch->loaded))
        return false;
    watch->loaded = before;
    return true;
}
