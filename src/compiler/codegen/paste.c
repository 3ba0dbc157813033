#include "compiler/codegen/paste.h"

#include "compiler/codegen/embedded.h"
#include "core/error.h"

#include <string.h>

#define INCLUDE "#include \""

bool paste_is_first(Map *pasted, const char *name)
{
    void **known = map_place_of_name(pasted, name);
    bool is_first = !*known;
    *known = pasted;
    return is_first;
}

void paste_file(Text *text, const char *path, Map *pasted, const char *scope)
{
    if (scope && !paste_is_first(pasted, text_format(text->arena, "%s%s", path, scope)))
        return;
    for (const char *line = embedded_text(text->arena, path); *line;) {
        size_t length = strcspn(line, "\n");
        length += line[length] == '\n';
        if (strncmp(line, INCLUDE, strlen(INCLUDE)) == 0) {
            const char *name = line + strlen(INCLUDE);
            paste_file(text, arena_string(text->arena, name, strcspn(name, "\"")), pasted, scope);
        } else {
            text_append(text, line, length);
        }
        line += length;
    }
    text_add(text, "\n");
}
