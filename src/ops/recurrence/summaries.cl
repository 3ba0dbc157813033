/* The kernels that see only summaries. Those of a series lie together, in its order. */
typedef char SummaryFitsItsWords[sizeof(Summary) == 4 * WORDS ? 1 : -1];

/* One level of the tree. On the way up, a parent becomes the join of its children. On the way down
 * it holds what comes before them, and each becomes what comes before itself. */
KERNEL(GROUP)
void join_summaries(HOOKS, global Summary *children, global Summary *parents,
                    global const Leap *leaps, Index level, Index count, Index descends)
{
    const Index families = ((count - 1) >> FAN_BITS) + 1;
    Weights weights;
    read_weights(HOOKED, &weights);
    EACH_TASK (task, rows * families) {
        const Index series = task / families, first = (task - series * families) << FAN_BITS;
        global Summary *family = children + series * count + first;
        Summary total;
        start_summary(&total);
        if (descends && families > 1)
            total = parents[task];
#pragma unroll 1
        for (int child = 0; child < MIN(count - first, 1 << FAN_BITS); child++) {
            const Summary next = family[child];
            if (descends)
                family[child] = total;
            join(&total, &next, &weights, leaps + level);
        }
        if (!descends)
            parents[task] = total;
    }
}

#if LOADS_WORDS
KERNEL(GROUP) void load_summaries(HOOKS, global uint *words, Index count)
{
    EACH_TASK (task, rows * count)
        words[task] = load_word(HOOKED, task / count, task % count);
}
#endif

#if STORES_WORDS
KERNEL(GROUP) void store_summaries(HOOKS, global const uint *words, Index count)
{
    EACH_TASK (task, rows * count)
        store_word(HOOKED, task / count, task % count, words[task]);
}
#endif
