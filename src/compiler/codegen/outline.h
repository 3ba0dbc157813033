/* Outlining: each kernel's body moves to a function of its own, which the kernel calls.
 *
 * PoCL copies a kernel into three entry points, and optimises and compiles each. A function that it
 * may not inline is compiled once, which saves up to half of a build. Such a function cannot ask
 * where it is in the grid, so this needs groups of one work-item, and kernels/outline.cl. */
#ifndef CLAVE_COMPILER_CODEGEN_OUTLINE_H
#define CLAVE_COMPILER_CODEGEN_OUTLINE_H

#include "core/text.h"

/* Adds the source to the text. A kernel there begins a line with `kernel` or `KERNEL`, and the
 * braces of its body are alone on their lines. A parameter in capitals, NAME or NAME(word), is a
 * macro for several, whose names are in NAME_PASSED. */
void outline_kernels(Text *text, const char *source);

#endif
