/* The source is not preprocessed, so this works by exclusion: a function or a macro is left out if
 * nothing that counts mentions its name. All else counts, and so does everything where macros could
 * hide a name. */
#include "user_kernel/source/independence.h"

#include "core/hash.h"
#include "core/text.h"
#include "user_kernel/source/lexemes.h"

#include <string.h>

/* A word is telling if it begins with one of these. */
static const char *const telling_beginnings[] = {
    "get_global_size", "get_global_offset", "get_global_linear", "get_local_",
    "get_group_id",    "get_num_groups",    "get_num_sub_",      "get_enqueued_",
    "get_sub_group",   "get_max_sub_",      "work_group_",       "sub_group_",
    "intel_sub_group", "async_work_",       "__builtin_amdgcn",  "__nvvm_",
    "__asm",
};

static const char *const telling_words[] = {"barrier", "local", "__local", "asm"};

/* A function or a macro. */
typedef struct Definition Definition;

struct Definition {
    const Lexeme *first, *end;
    Definition *namesake;
    bool is_macro, is_counted;
};

typedef struct Survey {
    Arena *arena;
    Map definitions;
    LIST(Definition *) counted;
    bool is_unclear; /* the brackets do not pair up, or words are pasted together */
} Survey;

static bool is_telling(const Lexeme *word, bool may_be_pasted)
{
    if (lexeme_is(word, "work_group_size_hint"))
        return false;
    for (size_t i = 0; i < COUNT_OF(telling_words); i++) {
        if (lexeme_is(word, telling_words[i]))
            return true;
    }
    for (size_t i = 0; i < COUNT_OF(telling_beginnings); i++) {
        size_t length = strlen(telling_beginnings[i]);
        if (may_be_pasted && word->length >= 3 && word->length < length &&
            *telling_beginnings[i] == 'g')
            length = word->length;
        if (strncmp(word->start, telling_beginnings[i], length) == 0)
            return true;
    }
    return false;
}

static bool any_is_telling(const Lexeme *first, const Lexeme *end, bool may_be_pasted)
{
    for (const Lexeme *lexeme = first; lexeme < end; lexeme++) {
        if (lexeme->kind == LEXEME_WORD && is_telling(lexeme, may_be_pasted))
            return true;
    }
    return false;
}

static void count(Survey *survey, Definition *definition)
{
    for (; definition && !definition->is_counted; definition = definition->namesake) {
        definition->is_counted = true;
        LIST_PUSH(survey->arena, survey->counted, definition);
    }
}

/* What has no name counts at once. */
static void define(Survey *survey, const Lexeme *name, Definition found)
{
    Definition *definition = ARENA_NEW(survey->arena, Definition, 1);
    *definition = found;
    if (!name) {
        count(survey, definition);
        return;
    }
    void **place = map_place(&survey->definitions, name->start, name->length);
    definition->namesake = *place;
    *place = definition;
}

static void find_macros(Survey *survey, const Lexeme *lexeme)
{
    for (; lexeme->kind != LEXEME_END; lexeme++) {
        if (lexeme->kind == LEXEME_DIRECTIVE && lexeme_is(lexeme + 1, "define"))
            define(survey, lexeme + 2,
                   (Definition){lexeme + 2, lexeme_end_of_directive(lexeme), .is_macro = true});
    }
}

static Definition *find(Survey *survey, const char *name, size_t length)
{
    return *map_place(&survey->definitions, name, length);
}

/* The last lexeme of `name(...) {...}`, or NULL if this is anything else. */
static const Lexeme *function_end(Survey *survey, const Lexeme *name)
{
    if (name->kind != LEXEME_WORD || !lexeme_is(name + 1, "(") || lexeme_is(name, "__attribute__"))
        return NULL;
    for (const Definition *same = find(survey, name->start, name->length); same;
         same = same->namesake) {
        if (same->is_macro)
            return NULL;
    }
    const Lexeme *closing = lexeme_closing(name + 1);
    return closing->kind != LEXEME_END && lexeme_is(closing + 1, "{") ? lexeme_closing(closing + 1)
                                                                      : NULL;
}

/* Returns LEXEME_END. */
static const Lexeme *find_functions(Survey *survey, const Lexeme *lexeme)
{
    for (; lexeme->kind != LEXEME_END; lexeme++) {
        if (lexeme->kind == LEXEME_DIRECTIVE) {
            lexeme = lexeme_end_of_directive(lexeme);
            continue;
        }
        const Lexeme *last = function_end(survey, lexeme), *name = last ? lexeme : NULL;
        if (!last)
            last = strchr("([{", *lexeme->start) ? lexeme_closing(lexeme) : lexeme;
        survey->is_unclear |= last->kind == LEXEME_END || strchr(")]}", *lexeme->start);
        if (last->kind == LEXEME_END)
            return last;
        define(survey, name, (Definition){lexeme, last + 1});
        lexeme = last;
    }
    return lexeme;
}

bool kernel_is_independent(Arena *arena, const Expansion *expansion, const char *name)
{
    if (!expansion->is_whole)
        return false;
    /* Options can define macros too, so their words count. */
    const Lexeme *first =
        lexemes_of(arena, text_format(arena, "%s;\n%s", expansion->options,
                                      expansion->text + expansion->prelude_length));
    Survey survey = {arena, {arena}, .is_unclear = strstr(expansion->options, " -D") != NULL};
    find_macros(&survey, first);
    const Lexeme *end = find_functions(&survey, first);
    count(&survey, find(&survey, name, strlen(name)));
    for (size_t i = 0; i < survey.counted.count; i++) {
        const Definition *definition = survey.counted.items[i];
        if (any_is_telling(definition->first, definition->end, false))
            return false;
        for (const Lexeme *lexeme = definition->first; lexeme < definition->end; lexeme++) {
            survey.is_unclear |= lexeme_is(lexeme, "##");
            if (lexeme->kind == LEXEME_WORD)
                count(&survey, find(&survey, lexeme->start, lexeme->length));
        }
    }
    return !survey.is_unclear || !any_is_telling(first, end, true);
}
