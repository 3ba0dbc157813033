#include "command_line/commands.h"
#include "print/messages.h"
#include "system/host.h"
#include "system/ranks.h"
#include "system/signals.h"
#include "system/worker.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

static void print_overview(FILE *stream)
{
    fputs("Clave runs formulas and OpenCL kernels over arrays and tables, on a GPU or a CPU.\n\n"
          "Usage: clave COMMAND [ARGUMENT...]\n\nCommands:\n",
          stream);
    for (size_t i = 0; commands[i]; i++)
        fprintf(stream, "  %-12s%s\n", commands[i]->name, commands[i]->summary);
    fputs("\nExamples:\n"
          "  clave eval 'v1 + v2' v1='arange(100)' v2='2*arange(100)'\n"
          "  clave eval 'nanmean(body_mass_g / flipper_length_mm)' penguins.csv\n"
          "  clave eval 'z = (a - mean(a)) / std(a); z*z' a=big.npy -o out.npy\n"
          "  clave view 'sin(hypot(x - mouse_x, y - mouse_y) / 9 - 5*t)'\n"
          "  clave run add.cl a='arange(100)' b=b.npy -o sum\n"
          "  clave functions std\n\n"
          "'clave COMMAND --help' gives a command's options, and 'clave --version' the version.\n",
          stream);
}

static void print_help(const Command *command)
{
    printf("Usage: clave %s %s\n\n%s.\n\nOptions:\n", command->name, command->usage,
           command->summary);
    for (const FlagInfo *flag = NULL; (flag = command_next_flag(command, flag));)
        printf("  %s %-*s%s\n", flag->name, 22 - (int)strlen(flag->name),
               flag->value ? flag->value : "", flag->help);
    printf("\n%s", command->details);
}

static clave_status dispatch(const Arguments *arguments)
{
    const Command *command = command_named(arguments->command);
    if (arguments->flags[FLAG_VERSION]) {
        printf("clave %s\n", clave_version());
        return CLAVE_OK;
    }
    if (arguments->command && !command)
        return FAIL(BAD_USAGE, "unknown command '%s'; to evaluate a formula: clave eval FORMULA",
                    arguments->command);
    if (!command) {
        print_overview(arguments->flags[FLAG_HELP] ? stdout : stderr);
        return arguments->flags[FLAG_HELP] ? CLAVE_OK : FAIL(BAD_USAGE, "a command is needed");
    }
    if (arguments->flags[FLAG_HELP]) {
        print_help(command);
        return CLAVE_OK;
    }
    for (Flag flag = 0; flag < FLAG_COUNT; flag++)
        if (arguments->flags[flag] && !(command->flags & FLAG_BIT(flag)))
            return FAIL(BAD_USAGE, "'%s' has no option %s", command->name, flag_infos[flag].name);
    if (arguments->word_count > command->max_words)
        return FAIL(BAD_USAGE, "unexpected argument '%s'", arguments->words[command->max_words]);
    return command->run(arguments);
}

/* A reader that leaves early, as `head` does, has had all that it wanted. */
static clave_status finish_printing(void)
{
    if ((fflush(stdout) == 0 && !ferror(stdout)) || errno == EPIPE)
        return CLAVE_OK;
    return FAIL(CLAVE_ERROR_FILE, "cannot write 'standard output': %s", strerror(errno));
}

static void report_failure(clave_status status, const char *command, bool has_arguments)
{
    tell("%s", clave_last_error());
    if (status == BAD_USAGE && command_named(command))
        fprintf(stderr, "'clave %s --help' shows the usage.\n", command);
    else if (status == BAD_USAGE && has_arguments)
        fputs("'clave --help' shows the usage.\n", stderr);
}

int main(int count, char **values)
{
    host_begin(&count, &values);
    signals_turn_into_write_errors();
    worker_initialize(values);
    Arguments arguments = {0};
    clave_status status = ranks_start(values);
    signals_claim_lost_inputs();
    if (status == CLAVE_OK)
        status = arguments_parse(count, values, &arguments);
    if (status == CLAVE_OK)
        status = dispatch(&arguments);
    if (status == CLAVE_OK)
        status = finish_printing();
    status = ranks_agree(blame_inputs(status));
    if (worker_task())
        worker_conclude(status);
    else if (status != CLAVE_OK && ranks_is_first())
        report_failure(status, arguments.command, count > 1);
    ranks_end();
    arguments_free(&arguments);
    return status == CLAVE_OK ? 0 : status == BAD_USAGE ? 2 : 1;
}
