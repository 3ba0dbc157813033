#include "compiler/codegen/program_text.h"

#include "compiler/codegen/outline.h"
#include "compiler/codegen/paste.h"

#include <string.h>

enum {
    MAX_KERNEL_TEXT = 16 << 10, /* past this, further kernels go to another program */
    MAX_INLINED_MATHS = 24,
};

void program_include(ProgramText *program, const char *path)
{
    paste_file(&program->library, path, &program->pasted, "");
}

void program_include_kernels(ProgramText *program, const char *path)
{
    paste_file(&program->kernels, path, &program->pasted, "");
}

bool program_has_own_maths(const ProgramText *program, const Code *code)
{
    return code->maths &&
           (program->target->own_maths || (code->distrusts_driver && !program->plan->is_fast_math));
}

void program_include_maths(ProgramText *program, const Code *code, clave_type type)
{
    const char *precision = type_info[type].name;
    Arena *arena = &program->plan->arena;
    if (!program_has_own_maths(program, code) ||
        !paste_is_first(&program->pasted,
                        text_format(arena, "maths %s %s", code->maths, precision)))
        return;
    Text *library = &program->library;
    text_add(library, "#define SUFFIX %s\n#define ELEMENT %s\n#define WIDTH %d\n", precision,
             type_info[type].opencl, program->maths_lanes);
    paste_file(library, text_format(arena, "compiler/codegen/maths/%s.cl", code->maths),
               &program->pasted, precision);
    text_add(library, "#undef SUFFIX\n#undef ELEMENT\n#undef WIDTH\n\n");
}

const char *program_instantiate(ProgramText *program, const char *path, Instance instance)
{
    Arena *arena = &program->plan->arena;
    const char *element = type_info[instance.element].opencl;
    const char *result = type_info[instance.result].opencl;
    Text suffix = {.arena = arena};
    if (instance.variant)
        text_add(&suffix, "%s_", instance.variant);
    const char *width = instance.width > 1 ? text_format(arena, "%d", instance.width) : "";
    text_add(&suffix, "%s%s", element, width);
    if (strcmp(element, result) != 0)
        text_add(&suffix, "_%s%s", result, width);
    if (!paste_is_first(&program->pasted, text_format(arena, "%s %s", path, suffix.characters)))
        return suffix.characters;

    Text *library = &program->library;
    text_add(library,
             "#define SUFFIX %s\n#define ELEMENT %s\n#define RESULT %s\n#define WIDTH %s\n",
             suffix.characters, element, result, width);
    if (instance.variant)
        text_add(library, "#define VARIANT_%s\n", instance.variant);
    paste_file(library, path, NULL, NULL);
    if (instance.variant)
        text_add(library, "#undef VARIANT_%s\n", instance.variant);
    text_add(library, "#undef SUFFIX\n#undef ELEMENT\n#undef RESULT\n#undef WIDTH\n\n");
    return suffix.characters;
}

static void start(ProgramText *program)
{
    Arena *arena = &program->plan->arena;
    const Target *target = program->target;
    *program = (ProgramText){program->plan, target, program->launches, {arena}, {arena}, {arena}};
    if (target->own_maths || !program->plan->is_fast_math || program->plan->graph.computes_twice)
        text_add(&program->library, "#pragma OPENCL FP_CONTRACT OFF\n");
    text_add(&program->library,
             "#define HAS_DOUBLE %d\n#define LONG_RUNS %d\n#define OWN_MATHS %d\n"
             "#define CLANG_BUILTINS %d\n",
             (int)target->has_double, (int)target->long_runs, (int)target->own_maths,
             (int)target->clang_builtins);
    program_include(program, "compiler/codegen/kernels/prelude.cl");
    if (target->outline_kernels)
        program_include(program, "compiler/codegen/kernels/outline.cl");
}

void program_finish(ProgramText *program)
{
    Arena *arena = &program->plan->arena;
    if (!program->kernel_count)
        return;
    if (program->target->outline_kernels)
        outline_kernels(&program->library, program->kernels.characters);
    else
        text_append(&program->library, program->kernels.characters, program->kernels.length);
    LIST_PUSH(arena, program->plan->programs, program->library.characters);
    program->kernel_count = 0;
}

void program_prepare(ProgramText *program, size_t maths_calls, int width)
{
    bool needs_maths = maths_calls > 0;
    bool is_inlined = maths_calls <= MAX_INLINED_MATHS;
    if (program->kernels.length > MAX_KERNEL_TEXT ||
        (needs_maths && program->maths_lanes && (program->maths_lanes != width || !is_inlined)))
        program_finish(program);
    if (!program->kernel_count)
        start(program);
    if (needs_maths && !program->maths_lanes) {
        program->maths_lanes = width;
        text_add(&program->library, "#define MATHS %s\n", is_inlined ? "INLINE" : "NOT_INLINE");
    }
}
