#include "ops/product/stack.h"

#include "compiler/partition/cut.h"
#include "core/integer.h"

enum {
    BAND = 8, /* of rows that are copied together, so that a transpose uses whole lines */
    CACHE_LINE = 64,
    ALIASING_BYTES = 1024, /* rows at a multiple of this share a few of a cache's sets */
};

int64_t matrix_count(const Node *node)
{
    Shape one_each = matrix_shape(node, 1, 1);
    return shape_size(&one_each);
}

Shape matrix_shape(const Node *node, int64_t rows, int64_t columns)
{
    Shape shape = node->shape;
    shape.lengths[shape.rank - 2] = rows;
    shape.lengths[shape.rank - 1] = columns;
    return shape;
}

/* ---- Views ----------------------------------------------------------------------------------- */

Stack stack_part(Stack stack, int64_t top, int64_t left, int64_t rows, int64_t columns)
{
    stack.offset += top * stack.row_step + left * stack.column_step;
    stack.rows = rows;
    stack.columns = columns;
    return stack;
}

Stack stack_transposed(Stack stack)
{
    return (Stack){stack.buffer,      stack.columns,     stack.rows,    stack.offset,
                   stack.matrix_step, stack.column_step, stack.row_step};
}

Stack stack_flipped(Stack stack)
{
    stack.offset += (stack.rows - 1) * stack.row_step;
    stack.row_step = -stack.row_step;
    return stack;
}

Stack stack_of_plain(Plain plain)
{
    if (!plain.buffer)
        return (Stack){0};
    const int64_t *lengths = plain.layout.shape.lengths, *strides = plain.layout.strides;
    int64_t last = plain.layout.shape.rank - 1, count = 1;
    Stack stack = {plain.buffer,      lengths[last - 1], lengths[last], plain.layout.offset, 0,
                   strides[last - 1], strides[last]};
    for (int64_t axis = last - 1; axis--; count *= lengths[axis]) {
        if (count == 1)
            stack.matrix_step = strides[axis];
        else if (lengths[axis] > 1 && strides[axis] != count * stack.matrix_step)
            return (Stack){0};
    }
    return stack;
}

/* ---- Memory ---------------------------------------------------------------------------------- */

int stack_width(const Job *job)
{
    const Target *target = job->target;
    int64_t bytes = target->long_runs ? 2 * power_of_two_within(target->product_columns) : 16;
    return (int)max_i64(2, bytes / type_info[job->node->type].size);
}

Stack stack_scratch(Job *job, clave_type type, int64_t rows, int64_t columns)
{
    int64_t size = type_info[type].size;
    int64_t pitch = round_up(columns, stack_width(job) * type_info[job->node->type].size / size);
    if (pitch * size % ALIASING_BYTES == 0)
        pitch += CACHE_LINE / size;
    PlanBuffer *buffer = job_scratch(job, type, matrix_count(job->node) * rows * pitch);
    return (Stack){buffer, rows, columns, 0, rows * pitch, pitch, 1};
}

Stack stack_for_result(Job *job)
{
    const Node *node = job->node;
    int64_t rows = matrix_rows(node), columns = matrix_columns(node);
    PlanBuffer *lender = job_borrow_in_place(job, node->type);
    if (!lender || columns % stack_width(job))
        return stack_scratch(job, node->type, rows, columns);
    return (Stack){lender, rows, columns, 0, rows * columns, columns, 1};
}

/* ---- Copies ---------------------------------------------------------------------------------- */

static const HookKind along_rows = {UNIT_VECTOR, .is_aligned = true, .is_in_matrix = true};

void stack_define(Job *job, int width)
{
    job_define_type(job, "ELEMENT", job->node->type);
    job_define(job, "GROUP_SIZE", job->target->group_size);
    job_instantiate(job, "MEMORY", "compiler/codegen/kernels/memory.cl", job->node->type, width);
}

void stack_include(Job *job)
{
    job_include(job, "ops/product/stack.cl");
}

static void launch_copy(Job *job, Step step, Stack stack)
{
    int width = stack_width(job);
    stack_define(job, width);
    job_define(job, "BAND", BAND);
    job_define(job, "COPIES_IN", step.loads);
    job_define(job, "COPIES_HALVES", stack.buffer->layout.type == CLAVE_F16);
    stack_include(job);
    job_include(job, "ops/product/copy.cl");
    int64_t count = matrix_count(job->node);
    int64_t tasks = count * divide_up(stack.rows, BAND) * divide_up(stack.columns, width);
    int64_t bytes = count * stack.rows * stack.columns * type_info[stack.buffer->layout.type].size;
    step.groups = job_groups(job, tasks, 512);
    step.group_size = job->target->group_size;
    *(step.loads ? &step.bytes_written : &step.bytes_read) = bytes;
    JOB_LAUNCH(job, step, WITH_STACK("stack", stack), WITH_INDEX("height", stack.rows),
               WITH_INDEX("width", stack.columns), WITH_INDEX("tasks", tasks));
}

void stack_load(Job *job, size_t operand, Stack to)
{
    job_start(job, stack_width(job));
    job_load_hook(job, operand, "load", along_rows);
    launch_copy(job, (Step){"copy", .summary = "to working memory", .loads = true}, to);
}

Stack stack_copy_of(Job *job, size_t operand)
{
    const Node *node = job->node->operands[operand];
    Stack copy = stack_scratch(job, node->type, matrix_rows(node), matrix_columns(node));
    stack_load(job, operand, copy);
    return copy;
}

void stack_store(Job *job, Stack from)
{
    Stack plain = stack_of_plain(job_plain_result(job));
    if (plain.buffer == from.buffer || !job_stores_result(job))
        return;
    job_start(job, stack_width(job));
    job_store_hook(job, "store", along_rows);
    launch_copy(job, (Step){"copy", .summary = "from working memory", .stores = true}, from);
}

/* ---- Chunks ---------------------------------------------------------------------------------- */

static Box whole_matrices(const Box *box, const Node *node)
{
    int64_t last = box->shape.rank - 1;
    return box_along(box_along(*box, last - 1, 0, matrix_rows(node)), last, 0,
                     matrix_columns(node));
}

Node *stack_cut(Cutter *cutter, const Node *node, const Box *box)
{
    Node *operands[MAX_OPERANDS];
    for (size_t i = 0; i < node->operand_count; i++) {
        Box own = whole_matrices(box, node->operands[i]);
        operands[i] =
            (node->kind == NODE_BYPRODUCT ? stack_cut : cut)(cutter, node->operands[i], &own);
    }
    Box held = whole_matrices(box, node);
    return builder_part(cutter->builder, cut_copy(cutter, node, &held.shape, operands), &held, box);
}
