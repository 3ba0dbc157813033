/* What a CPU's products share: each core takes a stretch of the tasks, in a room of its own. */
#include "ops/product/tasks.cl"

/* So many rows of an operand are read side by side. */
#define STREAMS 4

#define ROOM global ELEMENT *room, long strips_size, long room_size
#define ROOM_PASSED room, strips_size, room_size

INLINE void multiply_task(OPERANDS, SIZES, bool a_runs_down, bool b_runs_down, Task task,
                          global ELEMENT *room, long strips_size);

INLINE void multiply_share(OPERANDS, SIZES, ROOM, bool a_runs_down, bool b_runs_down, Index group,
                           Index groups)
{
    const Index each = parts * count_blocks(SIZES_PASSED);
    const long tasks = (long)matrices * each, end = tasks * (group + 1) / groups;
    Task task = task_of(SIZES_PASSED, 0, 0);
    for (long number = tasks * group / groups; number < end; number++) {
        if (each > 1)
            task = task_of(SIZES_PASSED, number / each, number % each);
        else
            task.matrix = number;
        multiply_task(OPERANDS_PASSED, SIZES_PASSED, a_runs_down, b_runs_down, task,
                      room + group * room_size, strips_size);
    }
}

#define MULTIPLY(a_runs_down, b_runs_down)                                                         \
    multiply_share(OPERANDS_PASSED, SIZES_PASSED, ROOM_PASSED, a_runs_down, b_runs_down,           \
                   get_group_id(0), get_num_groups(0))
