#include "commands.h"

#include <string.h>

const Command *const commands[] = {&eval_command,
                                   &explain_command,
                                   &functions_command,
                                   &view_command,
                                   &run_command,
                                   &devices_command,
                                   &doctor_command,
                                   &bench_command,
                                   &compress_command,
                                   &decompress_command,
                                   NULL};

const Command *command_named(const char *name)
{
    for (size_t i = 0; name && commands[i]; i++)
        if (strcmp(commands[i]->name, name) == 0)
            return commands[i];
    return NULL;
}

const FlagInfo *command_next_flag(const Command *command, const FlagInfo *flag)
{
    for (flag = flag ? flag + 1 : flag_infos; flag < flag_infos + FLAG_COUNT; flag++) {
        if (command->flags & FLAG_BIT(flag - flag_infos))
            return flag;
    }
    return NULL;
}
