#include "../command_line/commands.h"
#include "../print/messages.h"

#include <clave/unstable/core.h>
#include <stdio.h>
#include <string.h>

static void print_function(const clave_function_info *function)
{
    printf("%s(%s)\n    %s\n", function->name, function->parameters, function->help);
    if (function->alias)
        printf("    Also called %s.\n", function->alias);
    printf("    %s  ->  %s\n", function->example, function->prints);
}

static void print_heading(const char *group, bool is_first)
{
    printf("%s== %s ==\n", is_first ? "" : "\n", group);
}

/* A bar would end the cell, even inside backticks. */
static void print_markdown_cell(const char *before, const char *text, const char *after)
{
    fputs(before, stdout);
    for (; *text; text++)
        printf("%s%c", *text == '|' ? "\\" : "", *text == '\n' ? ' ' : *text);
    fputs(after, stdout);
}

static void print_markdown_function(const clave_function_info *function)
{
    printf("| `%s(", function->name);
    print_markdown_cell("", function->parameters, ")`");
    if (function->alias)
        printf(", also `%s`", function->alias);
    print_markdown_cell(" | ", function->help, " | ");
    print_markdown_cell("`", function->example, "` | ");
    print_markdown_cell("`", function->prints, "` |\n");
}

static void print_markdown_heading(const char *group, bool is_first)
{
    if (is_first)
        puts("# Functions\n\n"
             "`clave functions --markdown` generates this page. The last column is what "
             "`clave eval` prints\nfor the example, with spaces between the lines.");
    printf("\n## %s\n\n| Function | Meaning | Example | Prints |\n|---|---|---|---|\n", group);
}

static void print_all(void (*heading)(const char *group, bool is_first),
                      void (*entry)(const clave_function_info *function))
{
    const char *group = NULL;
    clave_function_info function;
    for (size_t i = 0; clave_function_at(i, &function); i++) {
        if (!group || strcmp(group, function.group) != 0)
            heading(function.group, !group);
        group = function.group;
        entry(&function);
    }
}

static clave_status print_named(const char *name)
{
    char similar[128] = "";
    clave_function_info function;
    for (size_t i = 0; clave_function_at(i, &function); i++) {
        if (strcmp(function.name, name) == 0 ||
            (function.alias && strcmp(function.alias, name) == 0)) {
            print_function(&function);
            return CLAVE_OK;
        }
        size_t length = strlen(similar);
        if ((strstr(function.name, name) || strncmp(function.name, name, 3) == 0) &&
            length + strlen(function.name) + sizeof ", " < sizeof similar)
            snprintf(similar + length, sizeof similar - length, "%s%s", length ? ", " : "",
                     function.name);
    }
    if (*similar)
        return FAIL(CLAVE_ERROR_FORMULA, "unknown function '%s'; did you mean %s?", name, similar);
    return FAIL(CLAVE_ERROR_FORMULA, "unknown function '%s'; 'clave functions' lists them all",
                name);
}

static clave_status run_functions(const Arguments *arguments)
{
    TRY(arguments_refuse_dashes(arguments, 0));
    bool is_markdown = arguments->flags[FLAG_MARKDOWN];
    if (arguments->word_count && is_markdown)
        return FAIL(BAD_USAGE, "--markdown prints every function, and takes no name");
    if (arguments->word_count)
        return print_named(arguments->words[0]);
    if (is_markdown)
        print_all(print_markdown_heading, print_markdown_function);
    else
        print_all(print_heading, print_function);
    return CLAVE_OK;
}

const Command functions_command = {
    .name = "functions",
    .usage = "[NAME] [--markdown]",
    .summary = "List the functions of the formula language, each with an example",
    .details = "Examples:\n"
               "  clave functions\n"
               "  clave functions std\n",
    .flags = FLAG_BIT(FLAG_MARKDOWN),
    .max_words = 1,
    .run = run_functions,
};
