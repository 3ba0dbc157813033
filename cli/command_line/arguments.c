#include "arguments.h"

#include "../print/messages.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

const FlagInfo flag_infos[FLAG_COUNT] = {
    [FLAG_FORMULA_FILE] = {"-f", "FILE", "read the formula from a file"},
    [FLAG_GLOBAL] = {"--global", "N[xN[xN]]", "the work-items; by default they follow the arrays"},
    [FLAG_LOCAL] = {"--local", "N[xN[xN]]", "the work-items in a group"},
    [FLAG_OFFSET] = {"--offset", "N[xN[xN]]", "the first work-item's id"},
    [FLAG_DEFINE] = {"-D", "NAME[=TEXT]", "define a macro", "run", .may_repeat = true},
    [FLAG_INCLUDE] = {"-I", "FOLDER", "seek includes there too", "run", .may_repeat = true},
    [FLAG_SET] = {"--set", "KEY=TEXT", "replace each [KEY] in the source", .may_repeat = true},
    [FLAG_COMPILER_FLAGS] = {"--flags", "TEXT", "for the compiler; -cl-... may also stand alone",
                             .may_repeat = true},
    [FLAG_ARGUMENT_OUTPUT] = {"-o", "NAME[=FILE]",
                              "print an argument, or save it: .npy .csv .png .jpg and more", "run",
                              .may_repeat = true},
    [FLAG_CHECK] = {"--check", NULL, "find races, stray accesses and uninitialised reads"},
    [FLAG_PLOT] = {"-o", "FILE.svg", "draw the results too", "bench"},
    [FLAG_SIZE] = {"--size", "WxH", "of the window, in pixels"},
    [FLAG_FRAMES] = {"--frames", "N", "end after so many; offscreen the default is 1"},
    [FLAG_OFFSCREEN] = {"--offscreen", NULL, "draw with no display, with t as frame / 60"},
    [FLAG_KEYS] = {"--keys", "SCRIPT", "press keys in these frames, as in 10-40:left,50:space"},
    [FLAG_LAST_FRAME] = {"-o", "FILE", "save the last frame as an image", "view"},
    [FLAG_PACKED_OUTPUT] = {"-o", "OUT", "write the frame to this file", "compress"},
    [FLAG_UNPACKED_OUTPUT] = {"-o", "OUT", "write the content to this file", "decompress"},
    [FLAG_FORCE] = {"--force", NULL, "replace OUT if it exists, and allow a terminal"},
    [FLAG_REPLACE] = {"--replace", NULL, "let a pattern's outputs replace their own inputs"},
    [FLAG_OUTPUT] = {"-o", "[NAME=]FILE",
                     "save the result or a named value: .npy .csv .png .jpg and more",
                     .may_repeat = true},
    [FLAG_QUALITY] = {"--quality", "N", "of JPEG and WebP, from 1 to 100; the default is 90"},
    [FLAG_RATE] = {"--rate", "HZ", "samples a second in WAV outputs; the default is the inputs'"},
    [FLAG_APPEND] = {"--append", NULL, "write the input table with the results as new columns"},
    [FLAG_WHERE] = {"--where", "MASK", "keep only the rows where this formula is true"},
    [FLAG_F32] = {"--f32", NULL, "use f32, not f64, for table columns and literals"},
    [FLAG_FAST_MATH] = {"--fast-math", NULL, "trade accuracy for speed"},
    [FLAG_DEVICE] = {"--device", "DEVICE", "gpu, cpu, an index, part of a name, a list or all"},
    [FLAG_MEMORY_LIMIT] = {"--memory-limit", "SIZE", "cap device memory, such as 512M"},
    [FLAG_MPI] = {"--mpi", NULL, "share the work among the ranks that mpirun starts"},
    [FLAG_TIME] = {"--time", NULL, "report where the time went, on standard error"},
    [FLAG_TIMEOUT] = {"--timeout", "SECONDS", "give up on work that takes longer"},
    [FLAG_FULL] = {"--full", NULL, "run the whole conformance set, and print a report"},
    [FLAG_DELIMITER] = {"--delimiter", "CHARACTER", "of input tables: a character, tab or space"},
    [FLAG_DECIMAL] = {"--decimal", "MARK", "of input tables: point or comma"},
    [FLAG_HEADER] = {"--header", "LINE", "of input tables: a line number, or none"},
    [FLAG_LINES] = {"--lines", "FIRST:LAST", "of input tables: read only these; leave out either"},
    [FLAG_MISSING] = {"--missing", "WORD", "of input tables: one more mark for a missing cell",
                      .may_repeat = true},
    [FLAG_COMMENT] = {"--comment", "MARK", "of input tables: what begins a comment, or none"},
    [FLAG_ENCODING] = {"--encoding", "NAME", "of input tables: such as utf-8 or windows-1250"},
    [FLAG_DATE_ORDER] = {"--date-order", "ORDER", "of dates such as 03/04/12: dmy, mdy or ymd"},
    [FLAG_JSON] = {"--json", NULL, "print JSON"},
    [FLAG_MARKDOWN] = {"--markdown", NULL, "print the whole reference as Markdown"},
    [FLAG_HELP] = {"--help", NULL, "show this help"},
    [FLAG_VERSION] = {"--version", NULL, "show the version"},
};

static clave_status fail_unknown(const char *word)
{
    size_t length = strcspn(word, "=");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        const char *name = flag_infos[flag].name;
        if (length > 3 && strncmp(word + (word[1] == '-'), name + 1, 4) == 0)
            return FAIL(BAD_USAGE, "unknown option '%s'; did you mean '%s'?", word, name);
    }
    return FAIL(BAD_USAGE, "unknown option '%s'", word);
}

static bool is_flag(const FlagInfo *info, const char *command, const char *word)
{
    size_t length = strlen(info->name);
    if (strncmp(word, info->name, length) != 0 ||
        (info->command && (!command || strcmp(info->command, command) != 0)))
        return false;
    /* A value is attached as in --device=cpu, or as a compiler has it in -DNAME. */
    bool is_attached = length > 2 ? word[length] == '=' : isupper((unsigned char)word[1]);
    return !word[length] || is_attached;
}

/* FLAG_COUNT if the word is none. */
static Flag find_flag(const char *command, const char *word)
{
    if (strcmp(word, "-h") == 0)
        return FLAG_HELP;
    Flag flag = 0;
    while (flag < FLAG_COUNT && !is_flag(&flag_infos[flag], command, word))
        flag++;
    return flag;
}

/* `*rest` is at the flag, and moves to its value if that is a word of its own. */
static clave_status take_flag(Arguments *arguments, Flag flag, char ***rest)
{
    const FlagInfo *info = &flag_infos[flag];
    char *attached = flag == FLAG_HELP ? "" : **rest + strlen(info->name);
    if (!info->value) {
        arguments->flags[flag] = "";
        return *attached ? FAIL(BAD_USAGE, "%s takes no value", info->name) : CLAVE_OK;
    }
    char *value = *attached ? attached + (*attached == '=') : *++*rest;
    if (!value || !*value)
        return FAIL(BAD_USAGE, "%s needs a value: %s %s", info->name, info->name, info->value);
    if (info->may_repeat)
        arguments->repeats[arguments->repeat_count++] = (RepeatedFlag){flag, value};
    else if (arguments->flags[flag])
        return FAIL(BAD_USAGE, "%s is given twice", info->name);
    arguments->flags[flag] = value;
    return CLAVE_OK;
}

/* A formula may begin with a minus sign, so a word with one dash is a flag only if it is exactly
 * one of ours. */
clave_status arguments_parse(int count, char **values, Arguments *arguments)
{
    *arguments = (Arguments){.words = calloc((size_t)count + 1, sizeof(char *)),
                             .repeats = calloc((size_t)count + 1, sizeof(RepeatedFlag))};
    if (!arguments->words || !arguments->repeats)
        return FAIL_NO_MEMORY();
    bool has_ended = false;
    for (char **rest = values + 1; rest < values + count; rest++) {
        char *word = *rest;
        Flag flag = has_ended ? FLAG_COUNT : find_flag(arguments->command, word);
        if (flag != FLAG_COUNT)
            TRY(take_flag(arguments, flag, &rest));
        else if (!has_ended && strcmp(word, "--") == 0)
            has_ended = true;
        else if (!has_ended && strncmp(word, "--", 2) == 0 && word[2] >= 'a' && word[2] <= 'z')
            return fail_unknown(word);
        else if (!arguments->command)
            arguments->command = word;
        else
            arguments->words[arguments->word_count++] = word;
        if (!has_ended)
            arguments->words_before_end = arguments->word_count;
    }
    return CLAVE_OK;
}

void arguments_free(Arguments *arguments)
{
    free(arguments->words);
    free(arguments->repeats);
}

clave_status arguments_timeout(const Arguments *arguments, double *seconds)
{
    const char *text = arguments->flags[FLAG_TIMEOUT];
    if (!text)
        return CLAVE_OK;
    char *end;
    *seconds = strtod(text, &end);
    if (*seconds > 0 && !*end)
        return CLAVE_OK;
    return FAIL(BAD_USAGE, "--timeout takes a number of seconds above 0, not '%s'", text);
}

clave_status arguments_refuse_dashes(const Arguments *arguments, size_t first)
{
    for (size_t i = first; i < arguments->words_before_end; i++)
        if (arguments->words[i][0] == '-' && arguments->words[i][1])
            return fail_unknown(arguments->words[i]);
    return CLAVE_OK;
}
