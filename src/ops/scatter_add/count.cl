/* Counters of the type Count, which several groups add to. Only 32-bit atomics are portable. */
INLINE void add_to_count(global Count *counter, uint amount)
{
#if FACT(Count, SIZE) == 4
    atomic_add(counter, amount);
#else
    global uint *halves = (global uint *)counter;
    if (atomic_add(halves, amount) + amount < amount)
        atomic_inc(halves + 1);
#endif
}
