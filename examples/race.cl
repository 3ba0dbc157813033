// Wrong on purpose: every work-item updates the same total, so some updates can be lost.
// atomic_add(total, values[i]) is the cure.
kernel void count(global const int *values, global int *total)
{
    size_t i = get_global_id(0);
    *total += values[i];
}
