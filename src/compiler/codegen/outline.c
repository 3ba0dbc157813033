#include "compiler/codegen/outline.h"

#include <string.h>

#define BODY_OPENS ")\n{\n"
#define BODY_CLOSES "\n}\n"

static bool begins_kernel(const char *line)
{
    return strncmp(line, "kernel ", strlen("kernel ")) == 0 ||
           strncmp(line, "KERNEL(", strlen("KERNEL(")) == 0;
}

/* The last word of each parameter. */
static void add_arguments(Text *text, const char *parameters)
{
    for (const char *at = parameters; *at;) {
        const char *end = at + strcspn(at, ","), *name = end;
        while (name > at && !strchr(" *\n", name[-1]))
            name--;
        bool is_macro = *name >= 'A' && *name <= 'Z';
        const char *rest = name + strcspn(name, "(,");
        text_add(text, ", %.*s%s%.*s", (int)(rest - name), name, is_macro ? "_PASSED" : "",
                 (int)(end - rest), rest);
        at = end + (*end == ',');
    }
}

/* Returns what follows the kernel. */
static const char *outline_kernel(Text *text, const char *kernel)
{
    const char *name = strstr(kernel, "void ") + strlen("void "), *opening = strchr(name, '(');
    const char *body = strstr(opening, BODY_OPENS);
    const char *end = strstr(body, BODY_CLOSES) + strlen(BODY_CLOSES);
    const char *parameters = arena_string(text->arena, opening + 1, (size_t)(body - opening - 1));
    int name_length = (int)(opening - name);

    text_add(text, "NOT_INLINE void %.*s_body(GRID, %s%.*s", name_length, name, parameters,
             (int)(end - body), body);
    text_add(text, "%.*s) { %.*s_body(GRID_PASSED", (int)(body - kernel), kernel, name_length,
             name);
    add_arguments(text, parameters);
    text_add(text, "); }\n");
    return end;
}

void outline_kernels(Text *text, const char *source)
{
    while (*source) {
        if (begins_kernel(source)) {
            source = outline_kernel(text, source);
            continue;
        }
        size_t length = strcspn(source, "\n");
        length += source[length] == '\n';
        text_append(text, source, length);
        source += length;
    }
}
