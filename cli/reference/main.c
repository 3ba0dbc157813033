#include "../print/messages.h"
#include "reference.h"

#include <stdio.h>
#include <string.h>

int main(int count, char **words)
{
    static const struct {
        const char *name;
        void (*print)(void);
    } files[] = {{"clave.1", print_manual},
                 {"clave.bash", print_for_bash},
                 {"clave.zsh", print_for_zsh},
                 {"clave.fish", print_for_fish}};
    for (size_t i = 0; count == 2 && i < COUNT_OF(files); i++) {
        if (strcmp(words[1], files[i].name) == 0 && freopen(words[1], "w", stdout)) {
            files[i].print();
            return fclose(stdout) != 0;
        }
    }
    fputs("cannot write that file; give one of clave.1, .bash, .zsh and .fish\n", stderr);
    return 1;
}
