/* Algorithms: kernels with loops of their own, which know nothing of formulas.
 *
 * An algorithm works along the last axis of its operands, which agree on their other axes: so many
 * rows. Its kernels read operands through load hooks, and give their result to a store hook. Those
 * are OpenCL functions made from the formula on either side, which is how the two fuse:
 *
 *   T    name(HOOKED, row, at)                    an element
 *   void name(HOOKED, row, at, T value)
 *   Tn   name(HOOKED, row, at, lanes)             a vector, whose first 1 to WIDTH lanes count
 *   void name(HOOKED, row, at, lanes, Tn value)
 *
 * T is the node's type in registers, so a true bool is -1. A kernel's parameters begin with HOOKS,
 * which has all that the hooks need, and `rows` and `length` of the first operand; HOOKED passes
 * them on. Positions have the type Index. An element may be loaded any number of times, but stored
 * only once.
 *
 * An algorithm on stacks of matrices, which are the last two axes, has `matrix, row, column` in the
 * place of `row, at`, and its lanes may run down a column.
 *
 * Where rows are very short, an algorithm may take them whole, by their coordinates on the other
 * axes. Its operands may then have any shapes, and it must say so with `stores_rows`:
 *
 *   Tn   name(HOOKED, i0, i1...)                      lanes past the row's end hold no meaning
 *   void name(HOOKED, i0, i1..., Tn row)
 *   void name(HOOKED, i0, i1..., lanes, Tn *columns)  loads or stores a vector for each column */
#ifndef CLAVE_COMPILER_CODEGEN_JOB_H
#define CLAVE_COMPILER_CODEGEN_JOB_H

#include "compiler/ir/builder/algorithm.h"
#include "compiler/ir/plan.h"

typedef struct Hooks Hooks;

/* One use of an algorithm, being turned into a program and its launches. */
struct Job {
    const Node *node;
    const Target *target;
    Arena *arena;
    int64_t rows, length; /* of the first operand */
    clave_type index_type;
    bool is_fast_math;
    Hooks *hooks;
};

/* ---- The program. job_start comes first; the rest are pasted in the order of the calls. ------ */

/* Defines WIDTH, which is 2, 4, 8 or 16, and INLINE_PTX. A job may go on to start another program,
 * once it has made all the launches of this one. */
void job_start(Job *job, int width);
/* One that will have no hooks, and so is built once for all formulas. */
void job_start_unhooked(Job *job, int width);
void job_define(Job *job, const char *name, int64_t value);
void job_define_text(Job *job, const char *name, const char *text);
void job_define_type(Job *job, const char *name, clave_type type);
/* Pastes a template, and defines MACRO(name) as what its NAME(name) is known by. */
void job_instantiate(Job *job, const char *macro, const char *path, clave_type type, int width);

/* What one call takes or gives, in the order of the signatures above. */
typedef enum HookUnit { UNIT_ELEMENT, UNIT_VECTOR, UNIT_ROW, UNIT_COLUMNS } HookUnit;

typedef struct HookKind {
    HookUnit unit;
    bool is_aligned;  /* the first lane is at a multiple of WIDTH, which allows wider accesses */
    bool jumps_about; /* so no load fetches ahead */
    /* Of the vector that holds a row. Unless that is WIDTH, the hook must call no maths
     * function. */
    int row_width;
    bool is_in_matrix, runs_down;
} HookKind;

#define HOOK_ELEMENT ((HookKind){UNIT_ELEMENT})
#define HOOK_VECTOR ((HookKind){UNIT_VECTOR})
#define HOOK_ALIGNED_VECTOR ((HookKind){UNIT_VECTOR, .is_aligned = true})
#define HOOK_LONE_VECTOR ((HookKind){UNIT_VECTOR, .is_aligned = true, .jumps_about = true})

void job_load_hook(Job *job, size_t operand, const char *name, HookKind kind);
void job_store_hook(Job *job, const char *name, HookKind kind);
/* Starts to fetch what an element or a row is made from, where that helps. It returns nothing. */
void job_prefetch_hook(Job *job, size_t operand, const char *name, HookKind kind);
/* The operations in an operand's load hook, for a kernel that would have many copies of it. */
size_t job_hook_length(const Job *job, size_t operand);
/* Whether the elements of an operand lie next to each other down its columns. */
bool job_runs_down(const Job *job, size_t operand);
/* Whether each vector of it, along a row or down a column, is one aligned access. */
bool job_has_aligned_vectors(const Job *job, size_t operand, bool runs_down, int width);
/* Defines NAME(), with which a kernel reports a deferred error. */
void job_define_fault(Job *job, const char *name, const char *message);
/* After all the hooks and faults. */
void job_include(Job *job, const char *path);

/* ---- Memory ---------------------------------------------------------------------------------- */

/* Holds whatever its last user left. */
PlanBuffer *job_scratch(Job *job, clave_type type, int64_t count);
/* Constants, which stay on the device as long as the plan does. They lie in the job's arena. */
PlanBuffer *job_table(Job *job, clave_type type, int64_t count, const void *elements);
/* The same, of structs whose fields take 32 bits each. */
#define JOB_RECORDS(job, records, count)                                                           \
    job_table(job, CLAVE_I32, (int64_t)(count) * (int64_t)(sizeof *(records) / 4), records)
/* False if only its byproducts are wanted. */
bool job_stores_result(const Job *job);
/* Dense; NULL if nothing reads it. */
PlanBuffer *job_byproduct(Job *job, size_t number);

/* Elements that need no hook. */
typedef struct Plain {
    PlanBuffer *buffer; /* NULL if the hook does more than move them */
    Layout layout;
} Plain;

Plain job_plain_operand(const Job *job, size_t operand);
Plain job_plain_result(const Job *job);

/* The elements of a buffer from `first` on, which counts in the type that was asked for. */
typedef struct Region {
    PlanBuffer *buffer;
    int64_t first;
} Region;

/* Scratch that lies in the store hook's own buffer, while that has room. So a launch that calls
 * the store hook must not use it. The first region of a job starts at 0. */
Region job_borrow(Job *job, clave_type type, int64_t count);
/* A buffer of the store hook's in which each element takes the place of the same element of `type`,
 * row by row, so that a launch may use those that it has not stored yet. NULL if there is none. */
PlanBuffer *job_borrow_in_place(Job *job, clave_type type);

/* ---- Launches -------------------------------------------------------------------------------- */

/* Enough groups to keep the device busy until all finish together. */
int64_t job_busy_groups(const Job *job);
/* For EACH_TASK, in groups of the target's size. A CPU's groups take at least `grain` tasks. */
int64_t job_groups(const Job *job, int64_t tasks, int64_t grain);

typedef struct Step {
    const char *kernel;
    int64_t groups, group_size;
    const char *summary; /* NULL if it only carries on from the step before */
    /* For `explain`: which hooks it calls, and the scratch that it moves. */
    bool loads, stores;
    int64_t bytes_read, bytes_written;
} Step;

/* The arguments that follow HOOKS, up to one with no name. Integers have the type Index, unless
 * they say otherwise. */
void job_launch(Job *job, Step step, const LaunchArgument *arguments);
/* Two such lists as one. */
const LaunchArgument *job_join(Job *job, const LaunchArgument *first, const LaunchArgument *second);
/* The host waits for the launches so far, and then does this. The settings are copied. */
void job_call_host(Job *job, Step step, HostWork work, const void *settings, size_t bytes,
                   const LaunchArgument *buffers);

#define JOB_LAUNCH(job, step, ...) job_launch(job, step, (LaunchArgument[]){__VA_ARGS__, {0}})
#define WITH_BUFFER(label, value)                                                                  \
    ((LaunchArgument){ARGUMENT_BUFFER, .name = (label), .buffer = (value)})
#define WITH_INDEX(label, value)                                                                   \
    ((LaunchArgument){ARGUMENT_INTEGER, .name = (label), .integer = (value)})
#define WITH_LONG(name, value)                                                                     \
    ((LaunchArgument){ARGUMENT_INTEGER, CLAVE_I64, name, .integer = (value)})
#define FOR_HOST(label, value, accesses)                                                           \
    ((LaunchArgument){ARGUMENT_BUFFER, .name = (label), .buffer = (value), .integer = (accesses)})
/* A number's node, whose value may change between runs. */
#define WITH_NUMBER(name, type, node)                                                              \
    ((LaunchArgument){ARGUMENT_NUMBER, type, name, .number = (node)})

#endif
