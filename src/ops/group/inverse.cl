/* The inverse of a one-to-one map. No two keys share a place, so nothing needs to be atomic. */

KERNEL(GROUP) void clear_places(HOOKS, global Place *table, Index count)
{
    EACH_TASK (place, count)
        table[place] = -1;
}

KERNEL(GROUP) void fill_places(HOOKS, global Place *table)
{
    EACH_TASK (position, length)
        table[load_distinct(HOOKED, 0, position)] = position;
}

KERNEL(GROUP) void store_places(HOOKS, global const Place *table, Index count)
{
    EACH_TASK (place, count)
        store(HOOKED, 0, place, table[place]);
}
