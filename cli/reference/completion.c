#include "reference.h"

#include <clave/unstable/core.h>
#include <stdio.h>
#include <string.h>

/* Any other value, or word, is completed as a file's name. */
static const char *const choices[FLAG_COUNT] = {
    [FLAG_DEVICE] = "gpu cpu all",  [FLAG_DELIMITER] = "tab space",
    [FLAG_DECIMAL] = "point comma", [FLAG_HEADER] = "none",
    [FLAG_COMMENT] = "none",        [FLAG_DATE_ORDER] = "dmy mdy ymd",
};

static const char *choices_of(const FlagInfo *flag)
{
    return choices[flag - flag_infos];
}

static void print_function_names(void)
{
    clave_function_info function;
    for (size_t i = 0; clave_function_at(i, &function); i++)
        printf(" %s", function.name);
}

/* For use between single quotes, with a backslash before each of `special`. */
static void print_quoted(const char *text, const char *special)
{
    for (; *text; text++) {
        if (*text == '\'')
            fputs("'\\''", stdout);
        else
            printf("%s%c", strchr(special, *text) ? "\\" : "", *text);
    }
}

void print_for_bash(void)
{
    puts("_clave() {\n"
         "    local word=$2 before=$3 words=\n"
         "    [[ $before != = ]] || before=${COMP_WORDS[COMP_CWORD - 2]}\n"
         "    case $COMP_CWORD:${COMP_WORDS[1]}:$before:$word in");
    fputs("    1:*) words='--help --version", stdout);
    for (size_t i = 0; commands[i]; i++)
        printf(" %s", commands[i]->name);
    puts("' ;;");
    for (Flag flag = 0; flag < FLAG_COUNT; flag++) {
        if (choices[flag])
            printf("    *:%s:*) words='%s' ;;\n", flag_infos[flag].name, choices[flag]);
    }
    for (size_t i = 0; commands[i]; i++) {
        printf("    *:%s:*:-*) words='--help", commands[i]->name);
        for (const FlagInfo *flag = NULL; (flag = command_next_flag(commands[i], flag));)
            printf(" %s", flag->name);
        puts("' ;;");
    }
    fputs("    *:functions:*) words='", stdout);
    print_function_names();
    puts("' ;;\n    esac\n"
         "    COMPREPLY=($(compgen -W \"$words\" -- \"$word\"))\n"
         "}\ncomplete -o default -F _clave clave");
}

static void print_zsh_flags(const Command *command)
{
    for (const FlagInfo *flag = NULL; (flag = command_next_flag(command, flag));) {
        printf(" \\\n    '%s%s[", flag->may_repeat ? "*" : "", flag->name);
        print_quoted(flag->help, "[]:");
        if (choices_of(flag))
            printf("]:value:(%s)'", choices_of(flag));
        else
            printf("]%s'", flag->value ? ":value:_clave_file" : "");
    }
}

void print_for_zsh(void)
{
    puts("#compdef clave\n_clave_file() { compset -P '*='; _files }\n"
         "if (( CURRENT == 2 )); then\n  local -a summaries=(");
    for (size_t i = 0; commands[i]; i++) {
        printf("    '%s:", commands[i]->name);
        print_quoted(commands[i]->summary, "");
        puts("'");
    }
    puts("  )\n  _describe command summaries\n  return\nfi\n"
         "shift words\n(( CURRENT-- ))\ncase $words[1] in");
    for (size_t i = 0; commands[i]; i++) {
        printf("  %s) _arguments '--help[show the help]'", commands[i]->name);
        print_zsh_flags(commands[i]);
        if (commands[i] == &functions_command) {
            fputs(" '*:function:(", stdout);
            print_function_names();
            puts(")' ;;");
        } else {
            puts(" '*:file:_clave_file' ;;");
        }
    }
    puts("esac");
}

void print_for_fish(void)
{
    for (size_t i = 0; commands[i]; i++) {
        printf("complete -c clave -f -n __fish_use_subcommand -a %s -d '", commands[i]->name);
        print_quoted(commands[i]->summary, "");
        puts("'");
        for (const FlagInfo *flag = NULL; (flag = command_next_flag(commands[i], flag));) {
            printf("complete -c clave -n '__fish_seen_subcommand_from %s' %s %s%s -d '",
                   commands[i]->name, flag->name[1] == '-' ? "-l" : "-s",
                   flag->name + strspn(flag->name, "-"), flag->value ? " -r" : "");
            print_quoted(flag->help, "");
            if (choices_of(flag))
                printf("' -f -a '%s", choices_of(flag));
            puts("'");
        }
    }
    fputs("complete -c clave -f -n '__fish_seen_subcommand_from functions' -a '", stdout);
    print_function_names();
    puts("'");
}
