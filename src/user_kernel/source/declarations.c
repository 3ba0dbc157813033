#include "user_kernel/source/declarations.h"

#include "core/text.h"

#include <string.h>

enum { LONGEST_CHAIN = 16 };

static const Lexeme *skip_attributes(const Lexeme *lexeme)
{
    while (lexeme_is(lexeme, "__attribute__") && lexeme_is(lexeme + 1, "(")) {
        lexeme = lexeme_closing(lexeme + 1);
        lexeme += lexeme->kind != LEXEME_END;
    }
    return lexeme;
}

/* What stands before the name in its typedef: a word, or the { of a struct. NULL if it has none. */
static const Lexeme *find_typedef(const Lexeme *lexeme, const char *name)
{
    const Lexeme *previous = NULL;
    for (; (lexeme = skip_attributes(lexeme))->kind != LEXEME_END; lexeme++) {
        if (previous && lexeme_is(lexeme, name) && lexeme_is(skip_attributes(lexeme + 1), ";"))
            return previous;
        if (lexeme_is(lexeme, ";") || lexeme_is(lexeme, "enum"))
            previous = NULL;
        else if (previous || lexeme_is(lexeme, "typedef"))
            previous = lexeme;
        if (previous && lexeme_is(lexeme, "{") &&
            (lexeme = lexeme_closing(lexeme))->kind == LEXEME_END)
            break;
    }
    return NULL;
}

/* The { of `struct tag {`, or NULL. */
static const Lexeme *find_struct(const Lexeme *lexeme, const char *tag)
{
    for (; lexeme->kind != LEXEME_END; lexeme++) {
        const Lexeme *next = lexeme_is(lexeme, "struct") ? skip_attributes(lexeme + 1) : NULL;
        if (next && lexeme_is(next, tag) && lexeme_is(next + 1, "{"))
            return next + 1;
    }
    return NULL;
}

/* The name at the end of a chain such as `typedef A B; typedef B C;`. */
static const char *origin_of(Arena *arena, const Lexeme *source, const char *type_name)
{
    for (size_t step = 0; step < LONGEST_CHAIN; step++) {
        const Lexeme *target = find_typedef(source, type_name);
        if (!target || target->kind != LEXEME_WORD)
            break;
        type_name = lexeme_text(arena, target);
    }
    return type_name;
}

static Members members_between(Arena *arena, const Lexeme *opening)
{
    Members members = {0};
    Member member = {.type_name = ""};
    for (const Lexeme *lexeme = opening + 1;; lexeme++) {
        lexeme = skip_attributes(lexeme);
        if (lexeme_is(lexeme, "}"))
            return members;
        if (lexeme->kind == LEXEME_WORD) {
            bool is_tag = lexeme_is(lexeme - 2, "struct");
            if (member.name)
                member.type_name = text_format(arena, "%s%s", is_tag ? "struct " : "", member.name);
            member = (Member){lexeme_text(arena, lexeme), member.type_name};
        } else if (lexeme_is(lexeme, "[") && (lexeme = lexeme_closing(lexeme))->length) {
            member.array_rank++;
        } else if (member.name && (lexeme_is(lexeme, ";") || lexeme_is(lexeme, ","))) {
            LIST_PUSH(arena, members, member);
            member.name = NULL;
        } else {
            return (Members){0};
        }
    }
}

Members declared_members(Arena *arena, const Lexeme *source, const char *type_name)
{
    static const char keyword[] = "struct ";
    bool is_tag = strncmp(type_name, keyword, strlen(keyword)) == 0;
    const char *name = is_tag ? type_name + strlen(keyword) : origin_of(arena, source, type_name);
    const Lexeme *opening = is_tag ? NULL : find_typedef(source, name);
    if (!opening || !lexeme_is(opening, "{"))
        opening = find_struct(source, name);
    return opening ? members_between(arena, opening) : (Members){0};
}
