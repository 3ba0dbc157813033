/* OpenCL 1.2 has no fence between work-groups, so this is for targets with one of their own. */
#if LONG_RUNS || defined(__CLAVE_PTX)
#define DEVICE_FENCE() __sync_synchronize()
#else
#define DEVICE_FENCE() __asm__ volatile("membar.gl;" ::: "memory")
#endif

/* Each group calls this once. The last leaves the count at 0, for the next kernel. */
INLINE bool arrives_last(global uint *arrivals, uint groups)
{
    DEVICE_FENCE();
    if (atomic_inc(arrivals) + 1 < groups)
        return false;
    *arrivals = 0;
    DEVICE_FENCE();
    return true;
}
