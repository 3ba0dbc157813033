#include "watch.h"

#include "../system/host.h"
#include "core/system.h"

#include <string.h>

static const double seconds_between_looks = 0.04;

static FileStamp stamp_of(const char *path)
{
    FileFacts facts;
    if (!path || !host_describe_path(path, &facts) || !facts.is_regular)
        return (FileStamp){0};
    return (FileStamp){facts.number, facts.size, facts.change_time};
}

static bool are_same(FileStamp a, FileStamp b)
{
    return memcmp(&a, &b, sizeof a) == 0;
}

Watch watch_start(const char *path)
{
    FileStamp stamp = stamp_of(path);
    return (Watch){are_same(stamp, (FileStamp){0}) ? NULL : path, stamp, stamp};
}

/* A file that is missing, or that differs from one look to the next, is still being saved. */
bool watch_has_changed(Watch *watch)
{
    if (!watch->path || system_seconds() < watch->next_look)
        return false;
    watch->next_look = system_seconds() + seconds_between_looks;
    FileStamp before = watch->seen;
    watch->seen = stamp_of(watch->path);
    if (!are_same(watch->seen, before) || are_same(before, (FileStamp){0}) ||
        are_same(before, watch->loaded))
        return false;
    watch->loaded = before;
    return true;
}
