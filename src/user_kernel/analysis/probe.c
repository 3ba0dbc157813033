#include "user_kernel/analysis/probe.h"

#include "backend/kernel.h"
#include "backend/opencl/program.h"
#include "backend/transfer.h"
#include "compiler/ir/type.h"
#include "user_kernel/analysis/signature.h"
#include "user_kernel/source/declarations.h"
#include "user_kernel/source/preprocessor.h"

#include <string.h>

/* What the kernel writes for each question. */
typedef struct Answer {
    uint32_t code; /* 0, or for a scalar or vector its width + WIDTHS * its element type */
    uint32_t bytes, element_bytes, alignment, offset;
} Answer;

enum { WIDTHS = 32, DEEPEST_STRUCT = 8 };

typedef struct Question {
    const char *type;
    StructMember member; /* with no name for the type itself */
} Question;

typedef LIST(Question) Questions;

/* ---- The kernel ------------------------------------------------------------------------------ */

/* CLAVE_CODE(T) is an Answer's code. */
static void write_code_macro(Text *source)
{
    text_add(source,
             "#line 1 \"<probe>\"\n"
             "#define CLAVE_IS(T, U, code) (__builtin_types_compatible_p(T, U) ? code : 0)\n"
             "#define CLAVE_VECTORS(T, U, code) CLAVE_IS(T, U##2, code + 2) + "
             "CLAVE_IS(T, U##3, code + 3) + CLAVE_IS(T, U##4, code + 4) + "
             "CLAVE_IS(T, U##8, code + 8) + CLAVE_IS(T, U##16, code + 16)\n");
    for (clave_type type = CLAVE_I8; type <= CLAVE_F64; type++) {
        const char *name = signature_scalar_name(type);
        const char *extension = type == CLAVE_F16 ? "cl_khr_fp16" : "cl_khr_fp64";
        bool is_optional = type == CLAVE_F16 || type == CLAVE_F64;
        if (is_optional)
            text_add(source,
                     "#ifndef %s\n#define CLAVE_%s(T) %s\n#else\n"
                     "#pragma OPENCL EXTENSION %s : enable\n",
                     extension, name,
                     type == CLAVE_F16
                         ? text_format(source->arena, "CLAVE_IS(T, half, %d)", WIDTHS * type + 1)
                         : "0",
                     extension);
        text_add(source, "#define CLAVE_%s(T) CLAVE_IS(T, %s, %d) + CLAVE_VECTORS(T, %s, %d)\n%s",
                 name, name, WIDTHS * type + 1, name, WIDTHS * type, is_optional ? "#endif\n" : "");
    }
    text_add(source, "#define CLAVE_CODE(T) CLAVE_IS(T, signed char, %d)", WIDTHS * CLAVE_I8 + 1);
    for (clave_type type = CLAVE_I8; type <= CLAVE_F64; type++)
        text_add(source, " + CLAVE_%s(T)", signature_scalar_name(type));
    text_add(source, "\n");
}

static void write_question(Text *source, const Question *question)
{
    Arena *arena = source->arena;
    const char *type = question->type, *member = question->member.name;
    const char *whole = member ? text_format(arena, "((%s *)0)->%s", type, member) : type;
    const char *element = whole;
    for (size_t axis = 0; axis < question->member.array_rank; axis++)
        element = text_format(arena, "%s[0]", element);
    text_add(source,
             "*clave_out++ = CLAVE_CODE(__typeof__(%s)); *clave_out++ = sizeof(%s);\n"
             "*clave_out++ = sizeof(%s); *clave_out++ = __alignof__(%s); *clave_out++ = %s;\n",
             element, whole, element, whole,
             member ? text_format(arena, "__builtin_offsetof(%s, %s)", type, member) : "0");
}

static const char *probe_source(Arena *arena, const Expansion *expansion, Questions questions)
{
    Text source = {arena};
    text_add(&source, "%s", expansion->text);
    write_code_macro(&source);
    text_add(&source, "__kernel void clave_probe(__global unsigned *clave_out)\n{\n");
    for (size_t i = 0; i < questions.count; i++)
        write_question(&source, &questions.items[i]);
    text_add(&source, "}\n");
    return text_string(&source);
}

static clave_status run_kernel(Executor *executor, Kernel *kernel, Buffer *buffer, Answer *answers,
                               size_t bytes)
{
    TRY(kernel_set_buffer(executor, kernel, 0, buffer));
    TRY(kernel_launch(executor, kernel, 1, 1));
    return transfer_download(buffer, 0, answers, bytes);
}

/* NULL if the kernel does not build. Any later failure abandons the work, so that it is not cached
 * as the want of an answer. */
static const Answer *ask(Executor *executor, Arena *arena, const Expansion *expansion,
                         Questions questions)
{
    size_t bytes = questions.count * sizeof(Answer);
    Answer *answers = arena_allocate(arena, bytes, 1);
    Program *program;
    Kernel *kernel = NULL;
    Buffer *buffer = NULL;
    clave_status status = program_compile(executor, probe_source(arena, expansion, questions),
                                          expansion->options, &program);
    bool is_built = status == CLAVE_OK;
    if (status == CLAVE_OK)
        status = kernel_create(executor, program, "clave_probe", &kernel);
    if (status == CLAVE_OK)
        status = buffer_acquire(executor, bytes, &buffer);
    if (status == CLAVE_OK)
        status = run_kernel(executor, kernel, buffer, answers, bytes);
    buffer_release(buffer);
    kernel_release(executor, kernel);
    program_release(executor, program);
    if (is_built && status != CLAVE_OK)
        arena_abandon(arena, status);
    return is_built ? answers : NULL;
}

/* ---- Questions and answers ------------------------------------------------------------------- */

static void write_answer(Text *out, const Question *question, const Answer *answer)
{
    clave_type element = answer->code ? (clave_type)(answer->code / WIDTHS) : NO_TYPE;
    size_t width = answer->code ? answer->code % WIDTHS : 1;
    if (question->member.array_rank && answer->element_bytes)
        width = answer->bytes / (answer->code ? clave_type_size(element) : answer->element_bytes);
    const char *member = question->member.name;
    text_add(out, "%s\t%s\t%d\t%zu\t%u\t%u", member ? "field" : "type",
             member ? member : question->type, element, width, answer->bytes, answer->alignment);
    if (member)
        text_add(out, "\t%u\t%s", answer->offset, question->member.type_name);
    text_add(out, "\n");
}

static bool explain(Executor *executor, const Expansion *expansion, Questions questions, Text *out)
{
    const Answer *answers = ask(executor, out->arena, expansion, questions);
    for (size_t i = 0; answers && i < questions.count; i++)
        write_answer(out, &questions.items[i], &answers[i]);
    return answers != NULL;
}

static bool is_asked_about(const Questions *questions, const char *type)
{
    for (size_t i = 0; i < questions->count; i++) {
        if (strcmp(questions->items[i].type, type) == 0)
            return true;
    }
    return false;
}

/* The structs within a struct come before it. */
static void add_questions(Arena *arena, const Lexeme *source, const char *type, size_t depth,
                          Questions *questions)
{
    Members members = declared_members(arena, source, type);
    if (is_asked_about(questions, type) || (depth && members.count == 0))
        return;
    for (size_t i = 0; i < members.count && depth < DEEPEST_STRUCT; i++)
        add_questions(arena, source, members.items[i].type_name, depth + 1, questions);
    LIST_PUSH(arena, *questions, (Question){type});
    for (size_t i = 0; i < members.count; i++)
        LIST_PUSH(arena, *questions, (Question){type, members.items[i]});
}

static Questions questions_on(Arena *arena, const Lexeme *source, const char *const *names,
                              size_t count)
{
    Questions questions = {0};
    for (size_t i = 0; i < count; i++)
        add_questions(arena, source, names[i], 0, &questions);
    return questions;
}

void probe_types(Executor *executor, const Expansion *expansion, const char *const *names,
                 size_t count, Text *out)
{
    const Lexeme *source = preprocess(out->arena, expansion).lexemes;
    if (count > 1 &&
        explain(executor, expansion, questions_on(out->arena, source, names, count), out))
        return;
    /* A wrong guess at a member, or a type with no size, must not cost the others their answers. */
    for (size_t i = 0; i < count; i++) {
        Questions questions = questions_on(out->arena, source, &names[i], 1);
        if (!explain(executor, expansion, questions, out) && questions.count > 1)
            explain(executor, expansion, (Questions){&(Question){names[i]}, 1}, out);
    }
}
