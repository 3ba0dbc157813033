/* Takes a formula through every stage of the compiler, for a CPU or a GPU that is not there. */
#include "api/catalogue.h"
#include "backend/tuning.h"
#include "compiler/compile.h"
#include "compiler/syntax/syntax.h"
#include "fuzz.h"

enum { MOST_STAGES = 6, MOST_INPUTS = 64 };

typedef struct Job {
    Arena arena;
    Request request;
    Input inputs[MOST_INPUTS];
    Layout layouts[MOST_INPUTS];
} Job;

static Target target_of(bool is_gpu)
{
    static const clave_platform_info platform = {"NVIDIA, or Portable Computing Language"};
    Device device = {.largest_group = 256, .parameter_bytes = 1024};
    device.info = (clave_device_info){.kind = is_gpu ? "gpu" : "cpu",
                                      .platform = &platform,
                                      .has_double = 1,
                                      .compute_units = 4,
                                      .local_memory_bytes = 48 << 10};
    Tuning tuning;
    ENSURE(tuning_find(&device, NULL, &tuning) == CLAVE_OK);
    return tuning.target;
}

static void set_array(Job *job, size_t index, const char *name, clave_type type, Shape shape)
{
    job->layouts[index] = layout_dense(type, &shape);
    job->inputs[index] = (Input){name, INPUT_ARRAY, .layout = &job->layouts[index]};
}

static void prepare(void *state)
{
    Job *job = state;
    Request *request = &job->request;
    set_array(job, request->input_count++, "a", CLAVE_F32, (Shape){1, {1000}});
    set_array(job, request->input_count++, "k", CLAVE_I32, (Shape){1, {1000}});
    set_array(job, request->input_count++, "m", CLAVE_F64, (Shape){2, {7, 9}});
    set_array(job, request->input_count++, "img", CLAVE_UNORM8, (Shape){3, {20, 30, 4}});
    job->inputs[request->input_count++] = (Input){"n", INPUT_NUMBER, .number = number_integer(3)};
    request->inputs = job->inputs;
    syntax_results(syntax_parse(&job->arena, &(Source){request->text}), &request->result_count);
}

/* As the engine would after running the stage, if every size that depends on data came to 0 or 1.
 */
static bool carry(Job *job, const Pause *pause, int64_t size)
{
    size_t first = job->request.input_count + pause->kept;
    if (pause->nodes.count == 0 || first + pause->nodes.count > MOST_INPUTS)
        return false;
    for (size_t i = 0; i < pause->nodes.count; i++) {
        const Node *node = pause->nodes.items[i];
        if (!node)
            job->inputs[first + i] = (Input){"", INPUT_OFFERED};
        else if (pause->has_size && i == 0)
            job->inputs[first] = (Input){"", INPUT_NUMBER, .number = number_integer(size)};
        else if (node->kind == NODE_NUMBER)
            job->inputs[first + i] = (Input){"", INPUT_NUMBER, .number = node->number};
        else
            set_array(job, first + i, "", node->type,
                      pause->has_size && !pause->guess && i == 1 ? (Shape){1, {size}}
                                                                 : node->shape);
    }
    job->request.intermediate_count = pause->kept + pause->nodes.count;
    return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size);
    Job job = {.request = {text, .prefers_f32 = size & 2}};
    Target target = target_of(size & 1);
    bool goes_on = arena_attempt(&job.arena, prepare, &job) == CLAVE_OK;
    for (int stage = 0; goes_on && stage < MOST_STAGES; stage++) {
        Plan plan;
        goes_on = plan_compile(&plan, all_functions, &target, &job.request) == CLAVE_OK &&
                  carry(&job, &plan.graph.pause, (size & 12) != 0);
        plan_free(&plan);
    }
    arena_free(&job.arena);
    free(text);
    return 0;
}
