/* Pasting the .cl files that are built into the library. */
#ifndef CLAVE_COMPILER_CODEGEN_PASTE_H
#define CLAVE_COMPILER_CODEGEN_PASTE_H

#include "core/hash.h"
#include "core/text.h"

/* Adds a file, with what it includes. Each is added only once in a scope, which `pasted` remembers;
 * with no scope, every time. */
void paste_file(Text *text, const char *path, Map *pasted, const char *scope);

/* Whether this is the first time that the name has been asked about. */
bool paste_is_first(Map *pasted, const char *name);

#endif
