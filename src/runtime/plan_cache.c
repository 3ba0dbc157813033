#include "runtime/plan_cache.h"

#include "backend/kernel.h"
#include "backend/transfer.h"
#include "compiler/compile.h"
#include "core/integer.h"
#include "runtime/kernel_load.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_PLANS = 256, MAX_PLAN_BYTES = 64 << 20 };
/* Plans with one key but other guards, such as those for each way through a loop's body. */
enum { MAX_VARIANTS = 8 };
/* With more, a GPU's time starts to depend on how well the kernel was compiled. */
enum { PLAIN_OPERATIONS_A_BYTE = 3 };

/* ---- Keys ------------------------------------------------------------------------------------ */

static void add_bytes(Key *key, const void *bytes, size_t length)
{
    if (key->length + length > key->capacity) {
        unsigned char *larger = realloc(key->bytes, 2 * (key->length + length));
        if (!larger) {
            key->is_incomplete = true;
            return;
        }
        key->bytes = larger;
        key->capacity = 2 * (key->length + length);
    }
    memcpy(key->bytes + key->length, bytes, length);
    key->length += length;
}

static void add_string(Key *key, const char *text)
{
    add_bytes(key, text, strlen(text) + 1);
}

static void add_layout(Key *key, const Layout *layout)
{
    Layout kept = *layout;
    kept.offset *= !kept.slides;
    add_bytes(key, &kept, sizeof kept);
}

static void describe(Key *key, const Request *request)
{
    key->length = 0;
    key->is_incomplete = false;
    size_t counts[] = {request->input_count,
                       request->added_count,
                       request->result_count,
                       request->outputs != NULL,
                       request->prefers_f32,
                       request->is_fast_math,
                       request->date_orders,
                       request->intermediate_count,
                       (size_t)request->catalogue,
                       request->takes_single_rounds,
                       request->outputs_are_complex != NULL,
                       (size_t)(request->room_for_doubles >> 10)};
    add_bytes(key, counts, sizeof counts);
    add_string(key, request->text);
    for (size_t i = 0; i < request->input_count + request->intermediate_count; i++) {
        const Input *input = &request->inputs[i];
        add_bytes(key, &input->kind, sizeof input->kind);
        add_string(key, input->name);
        uint64_t meaning[] = {input->categories ? input->categories->serial : 0, input->time.kind,
                              input->time.unit, input->is_double_bits, input->is_complex};
        add_bytes(key, meaning, sizeof meaning);
        if (input->kind == INPUT_ARRAY)
            add_layout(key, input->layout);
        else if (input->kind == INPUT_NUMBER && input->number.kind == KIND_BOOL)
            add_bytes(key, &input->number, sizeof input->number); /* as for a loop's last round */
        else if (input->kind == INPUT_NUMBER)
            add_bytes(key, &input->number.kind, sizeof input->number.kind);
        else if (input->kind == INPUT_FORMULA)
            add_string(key, input->formula);
    }
    for (size_t i = 0; i < request->added_count; i++)
        add_string(key, request->added_results[i]);
    for (size_t i = 0; request->outputs && i < request->result_count; i++)
        add_layout(key, request->outputs[i]);
    if (request->outputs_are_double_bits)
        add_bytes(key, request->outputs_are_double_bits, request->result_count * sizeof(bool));
    if (request->outputs_are_complex)
        add_bytes(key, request->outputs_are_complex, request->result_count * sizeof(bool));
    if (request->conversions)
        add_bytes(key, request->conversions, request->result_count * sizeof(clave_conversion));
}

/* ---- Building -------------------------------------------------------------------------------- */

static void release_buffers(Executable *executable)
{
    for (size_t i = 0; executable->buffers && i < executable->plan.buffers.count; i++) {
        buffer_release(executable->buffers[i]);
        executable->buffers[i] = NULL;
    }
}

static void destroy(Executable *executable, Executor *executor)
{
    for (size_t i = 0; executable->kernels && i < executable->plan.launches.count; i++)
        kernel_release(executable->plan.launches.items[i]->is_on_host ? executable->host : executor,
                       executable->kernels[i]);
    release_buffers(executable);
    plan_free(&executable->plan);
    free(executable->kernels);
    free(executable->buffers);
    free(executable->key.bytes);
    free(executable);
}

static clave_status set_fixed_arguments(Executor *executor, Kernel *kernel, const Launch *launch)
{
    for (size_t i = 0; i < launch->arguments.count; i++) {
        const LaunchArgument *argument = &launch->arguments.items[i];
        uint64_t value;
        if (argument->kind != ARGUMENT_INTEGER)
            continue;
        number_store(number_integer(argument->integer), argument->type, &value);
        TRY(kernel_set_value(executor, kernel, i, &value, clave_type_size(argument->type)));
    }
    return CLAVE_OK;
}

clave_status executable_make_host_kernel(Executable *executable, Executor *host, size_t number)
{
    const Launch *launch = executable->plan.launches.items[number];
    Program *program;
    Kernel *kernel;
    TRY(program_find(host, executable->plan.programs.items[launch->program], (ProgramTraits){0},
                     &program));
    TRY(kernel_create(host, program, launch->name, &kernel));
    executable->host = host;
    executable->kernels[number] = kernel;
    return set_fixed_arguments(host, kernel, launch);
}

static ProgramTraits traits_of(const Plan *plan, size_t program)
{
    KernelLoad load = kernel_load_of(plan);
    bool awaits_memory = load.operations < PLAIN_OPERATIONS_A_BYTE * load.bytes;
    ProgramTraits traits = {!plan->is_fast_math, awaits_memory && !plan->halt};
    for (size_t i = 0; i < plan->launches.count; i++) {
        const Launch *launch = plan->launches.items[i];
        traits.is_plain &= launch->is_plain || launch->host || launch->program != program;
    }
    return traits;
}

/* Lowers `*group_size` to what every kernel can run. A larger group is left to the tuning, since
 * NVIDIA's driver says 256 even of a kernel that it has built for more. */
static clave_status make_kernels(Executable *executable, Executor *executor, int64_t *group_size)
{
    const Plan *plan = &executable->plan;
    executable->kernels = calloc(plan->launches.count + 1, sizeof(Kernel *));
    executable->buffers = calloc(plan->buffers.count + 1, sizeof(Buffer *));
    if (!executable->kernels || !executable->buffers)
        return FAIL_NO_MEMORY();
    Program *program = NULL;
    size_t found = SIZE_MAX;
    for (size_t i = 0; i < plan->launches.count; i++) {
        const Launch *launch = plan->launches.items[i];
        if (launch->host || launch->is_on_host || executor->device->is_host)
            continue;
        if (launch->program != found)
            TRY(program_find(executor, plan->programs.items[launch->program],
                             traits_of(plan, launch->program), &program));
        found = launch->program;
        TRY(kernel_create(executor, program, launch->name, &executable->kernels[i]));
        TRY(set_fixed_arguments(executor, executable->kernels[i], launch));
        int64_t limit = (int64_t)kernel_largest_group(executor, executable->kernels[i]);
        if (limit < launch->group_size)
            *group_size = min_i64(*group_size, power_of_two_within(limit));
    }
    return CLAVE_OK;
}

/* No driver promises these, so a plan that one refuses is made again without. Returns whether any
 * was on. */
static bool drop_unstated_features(Target *target)
{
    bool had_any = target->declared_bytes || target->tensor_cores;
    target->declared_bytes = target->tensor_cores = 0;
    return had_any;
}

static clave_status build(Executor *executor, Catalogue catalogue, const Request *request,
                          Executable **out)
{
    for (Target target = executor->tuning.target;;) {
        Executable *executable = calloc(1, sizeof *executable);
        if (!executable)
            return FAIL_NO_MEMORY();
        int64_t tried = target.group_size;
        clave_status status = plan_compile(&executable->plan, catalogue, &target, request);
        bool is_planned = status == CLAVE_OK;
        if (is_planned)
            status = make_kernels(executable, executor, &target.group_size);
        if (status == CLAVE_OK && target.group_size == tried) {
            executable->own_bytes = plan_own_bytes(&executable->plan);
            executor->statistics.plans_made++;
            *out = executable;
            return CLAVE_OK;
        }
        destroy(executable, executor);
        if (is_planned && status != CLAVE_OK && drop_unstated_features(&target))
            continue;
        TRY(status);
        target.largest_group = target.group_size;
        target.inline_ptx &= target.group_size >= WARP_SIZE;
    }
}

/* ---- Tables ---------------------------------------------------------------------------------- */

static bool follows_inputs(const Node *table)
{
    for (size_t i = 0; i < table->operand_count; i++) {
        if (table->operands[i]->operation || table->operands[i]->input != NO_INPUT)
            return true;
    }
    return false;
}

static clave_status upload_table(Executor *executor, const Node *table, Buffer **buffer)
{
    size_t size = clave_type_size(table->type), bytes = size * (size_t)shape_size(&table->shape);
    if (!*buffer)
        TRY(buffer_acquire(executor, bytes, buffer));
    if (table->elements)
        return transfer_upload(*buffer, 0, table->elements, bytes);
    char *elements = malloc(bytes);
    if (!elements)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < table->operand_count; i++)
        number_store(table->operands[i]->number, table->type, elements + i * size);
    clave_status status = transfer_upload(*buffer, 0, elements, bytes);
    free(elements);
    return status;
}

clave_status executable_upload_tables(Executable *executable, Executor *executor)
{
    const Plan *plan = &executable->plan;
    for (size_t i = 0; i < plan->buffers.count; i++) {
        const PlanBuffer *buffer = plan->buffers.items[i];
        Buffer **own = &executable->buffers[i];
        if (buffer->role != BUFFER_TABLE ||
            (*own && !(plan->graph.changing_numbers.count && follows_inputs(buffer->node))))
            continue;
        clave_status status = upload_table(executor, buffer->node, own);
        if (status != CLAVE_OK) {
            release_buffers(executable);
            return status;
        }
    }
    return CLAVE_OK;
}

void plan_cache_drop_tables(PlanCache *cache)
{
    for (Executable *executable = cache->recent; executable; executable = executable->next)
        release_buffers(executable);
}

/* ---- The cache ------------------------------------------------------------------------------- */

static void forget_from(Executable **link, Executor *executor)
{
    while (*link) {
        Executable *executable = *link;
        *link = executable->next;
        destroy(executable, executor);
    }
}

static Number input_number(const void *request, int64_t index)
{
    return request_number(request, index);
}

bool executable_renew_numbers(Executable *executable, const Request *request)
{
    return graph_renew_numbers(&executable->plan.graph, input_number, request);
}

static bool has_key(const Executable *executable, const Key *key, uint64_t hash)
{
    return executable->hash == hash && executable->key.length == key->length &&
           memcmp(executable->key.bytes, key->bytes, key->length) == 0;
}

/* Unlinks and returns the executable that has the cache's key and holds for the request's numbers;
 * on a miss, leaves room for one more. */
static Executable *take_known(PlanCache *cache, Executor *executor, const Request *request,
                              uint64_t hash)
{
    size_t count = 1, bytes = 0, variants = 1;
    Executable **link = &cache->recent;
    for (; *link && count < MAX_PLANS && bytes < MAX_PLAN_BYTES; link = &(*link)->next, count++) {
        Executable *executable = *link;
        bytes += executable->plan.arena.bytes;
        if (!has_key(executable, &cache->key, hash))
            continue;
        bool holds = executable_renew_numbers(executable, request);
        if (holds || variants++ == MAX_VARIANTS) {
            *link = executable->next;
            if (!holds)
                destroy(executable, executor);
            return holds ? executable : NULL;
        }
    }
    forget_from(link, executor);
    return NULL;
}

clave_status plan_cache_describe(PlanCache *cache, const Request *request)
{
    describe(&cache->key, request);
    return cache->key.is_incomplete ? FAIL_NO_MEMORY() : CLAVE_OK;
}

clave_status plan_cache_find(PlanCache *cache, Executor *executor, const Request *request,
                             Executable **out)
{
    TRY(plan_cache_describe(cache, request));
    const Executable *last = cache->recent;
    bool is_again = last && has_key(last, &cache->key, last->hash);
    uint64_t hash = is_again ? last->hash : hash_bytes(cache->key.bytes, cache->key.length);
    Executable *executable = take_known(cache, executor, request, hash);
    if (!executable) {
        Catalogue catalogue = request->catalogue ? request->catalogue : cache->catalogue;
        TRY(build(executor, catalogue, request, &executable));
        executable->hash = hash;
        executable->key = cache->key;
        cache->key = (Key){0};
    }
    executable->next = cache->recent;
    *out = cache->recent = executable;
    return CLAVE_OK;
}

void plan_cache_close(PlanCache *cache, Executor *executor)
{
    forget_from(&cache->recent, executor);
    free(cache->key.bytes);
    cache->key = (Key){0};
}
