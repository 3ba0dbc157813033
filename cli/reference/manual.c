#include "../print/messages.h"
#include "reference.h"

#include <stdio.h>
#include <string.h>

/* So that a command can be copied from the page as it was typed. */
static void print_escaped(const char *text)
{
    static const char special[] = "\\-'`^~";
    static const char *const escapes[] = {"\\e", "\\-", "\\(aq", "\\(ga", "\\(ha", "\\(ti"};
    for (const char *at = text; *at; at++) {
        const char *found = strchr(special, *at);
        if (*at == '.' && (at == text || at[-1] == '\n'))
            fputs("\\&", stdout);
        if (found)
            fputs(escapes[found - special], stdout);
        else
            putchar(*at);
    }
}

static void print_item(const char *term, const char *value, const char *meaning)
{
    fputs(".TP\n\\fB", stdout);
    print_escaped(term);
    fputs("\\fP \\fI", stdout);
    print_escaped(value ? value : "");
    puts("\\fP");
    print_escaped(meaning);
    putchar('\n');
}

static void print_command(const Command *command)
{
    printf(".SS clave %s ", command->name);
    print_escaped(command->usage);
    putchar('\n');
    print_escaped(command->summary);
    puts(".");
    for (const FlagInfo *flag = NULL; (flag = command_next_flag(command, flag));)
        print_item(flag->name, flag->value, flag->help);
    puts(".PP\n.nf");
    print_escaped(command->details);
    puts(".fi");
}

void print_manual(void)
{
    static const char *const variables[][2] = {
        {"CLAVE_DEVICE", "the device, where --device is not given"},
        {"CLAVE_DRIVER", "the library of the one OpenCL driver to use"},
        {"CLAVE_CACHE_DIR", "where built kernels are kept; by default ~/.cache/clave"},
        {"CLAVE_CACHE_MIB", "how large that folder may grow; by default 256"},
        {"CLAVE_TUNING", "settings that override the device's own"},
        {"TMPDIR", "where data goes that does not fit in memory; by default /var/tmp"},
    };
    printf(".TH CLAVE 1 \"\" \"Clave %s\" \"User Commands\"\n", clave_version());
    puts(".SH NAME\nclave \\- run array formulas and OpenCL kernels on a GPU or a CPU\n"
         ".SH SYNOPSIS\n.B clave\n.I COMMAND\n.RI [ ARGUMENT ...]\n"
         ".SH DESCRIPTION\n"
         "Clave compiles a formula in NumPy's vocabulary into the fewest kernels, and runs them\n"
         "on arrays, tables and images.\n.B clave functions\nlists the language's functions.\n"
         ".SH COMMANDS");
    for (size_t i = 0; commands[i]; i++)
        print_command(commands[i]);
    puts(".SH ENVIRONMENT");
    for (size_t i = 0; i < COUNT_OF(variables); i++)
        print_item(variables[i][0], NULL, variables[i][1]);
    puts(
        ".SH EXIT STATUS\n0 for success, 2 for a wrong command line, and 1 for any other failure.\n"
        ".SH SEE ALSO\nThe whole manual is in\n.I share/doc/clave\nunder Clave's prefix.");
}
