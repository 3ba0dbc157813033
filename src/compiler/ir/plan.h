/* A compiled formula: its programs, the launches of their kernels, and the buffers between. */
#ifndef CLAVE_COMPILER_IR_PLAN_H
#define CLAVE_COMPILER_IR_PLAN_H

#include "compiler/ir/effort.h"
#include "compiler/ir/request.h"
#include "compiler/ir/target.h"

typedef enum BufferRole {
    BUFFER_INPUT,
    BUFFER_OUTPUT,
    BUFFER_TEMPORARY,
    BUFFER_TABLE,    /* holds `node`, a list from the formula */
    BUFFER_FAULTS,   /* FaultRecords, of which a run is given one */
    BUFFER_HALT,     /* a u64: loops give up when it holds their run's token */
    BUFFER_ARRIVALS, /* a u32 that is 0 between launches, in which work-groups count themselves */
} BufferRole;

typedef struct PlanBuffer PlanBuffer;
struct PlanBuffer {
    BufferRole role;
    size_t id;    /* among the plan's buffers */
    size_t index; /* among the request's inputs, or its results */
    Layout layout;
    const Node *node;   /* that a table or a temporary holds, if any */
    const char *reason; /* why such a temporary is stored */
    /* Of an output that is text: the plan's own, or those of an input that its key names. */
    const Categories *categories;
    TimeType time; /* of an output */
    /* An output that takes over this intermediate's storage, so its launches only patch it. */
    const PlanBuffer *same_as;
    bool is_used;
    size_t first_launch, last_launch;
};

/* What kernels/fault.cl writes. Their buffer has one for each of so many runs. */
enum { FAULT_SLOTS = 64 };
typedef struct FaultRecord {
    int32_t deferred_error; /* from 1; 0 for no fault */
    int32_t is_unsigned;
    int64_t value;
} FaultRecord;

typedef enum ArgumentKind {
    ARGUMENT_BUFFER,
    ARGUMENT_INTEGER, /* fixed for the plan */
    ARGUMENT_NUMBER,  /* a node's value, which may change between runs */
    ARGUMENT_SLIDE,   /* elements, for the buffer whose id is `integer`; see Layout */
    ARGUMENT_FAULT_SLOT,
    ARGUMENT_HALT_TOKEN,
} ArgumentKind;

typedef struct LaunchArgument {
    ArgumentKind kind;
    clave_type type;
    const char *name;
    PlanBuffer *buffer;
    int64_t integer; /* of a buffer for the host, its Accesses */
    const Node *number;
} LaunchArgument;

typedef enum Access { ACCESS_READS = 1, ACCESS_WRITES = 2 } Access;

/* What the host does in the place of a kernel, given the memory of each argument, a buffer. */
enum { MAX_HOST_BUFFERS = 4 };
typedef clave_status (*HostWork)(const void *settings, void *const *memory);

typedef struct Launch {
    const char *name;
    size_t program;
    int64_t groups, group_size;
    LIST(LaunchArgument) arguments;
    const char *summary; /* NULL if it only carries on from the launch before */
    int64_t bytes_read, bytes_written;
    bool is_plain;   /* a nest of one or two axes: no algorithm, and no tile */
    bool is_on_host; /* a kernel for the request's `host_target` */
    HostWork host;   /* unless NULL, there is no kernel */
    const void *settings;
} Launch;

/* An input that is still being read when an output is first written. */
typedef struct Hazard {
    const PlanBuffer *output, *input;
    bool is_safe_in_place; /* if they are the same memory, each element is read before its write */
} Hazard;

typedef struct Plan {
    Arena arena;
    Graph graph;
    LIST(PlanBuffer *) buffers; /* the outputs first */
    size_t output_count;        /* the arrays that the graph has paused for, or else the results */
    bool *gives_pairs;          /* for each of those: whether it stands for a complex array */
    LIST(const char *) programs;
    LIST(Launch *) launches;
    LIST(Hazard) hazards;
    LIST(const char *) deferred_errors; /* see NODE_REQUIRE */
    PlanBuffer *faults, *halt, *arrivals;
    Effort effort;
    bool is_fast_math, has_patches;
} Plan;

void plan_free(Plan *plan);

static inline bool plan_pauses(const Plan *plan)
{
    return plan->graph.pause.nodes.count > 0;
}

PlanBuffer *plan_add_buffer(Plan *plan, BufferRole role, size_t index, Layout layout);
/* Constants, which lie in the plan's arena. */
PlanBuffer *plan_add_table(Plan *plan, clave_type type, int64_t count, const void *elements);
/* Returns the number by which kernels report it. */
size_t plan_add_deferred_error(Plan *plan, const char *message, SourceSpan span);
void plan_add_launch(Plan *plan, Launch *launch);
int64_t plan_buffer_bytes(const PlanBuffer *buffer);
/* The most that its tables, temporaries and fault records take at one time. */
int64_t plan_own_bytes(const Plan *plan);

#endif
