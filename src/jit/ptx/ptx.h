/* Translates to PTX, which NVIDIA's driver builds several times sooner than OpenCL C. It takes what
 * plain nests need, and leaves the optimising to the driver's assembler. */
#ifndef CLAVE_JIT_PTX_PTX_H
#define CLAVE_JIT_PTX_PTX_H

#include "core/text.h"
#include "jit/ssa/translator.h"

/* It adds to the text, and abandons the text's arena on meeting anything else. */
Translator ptx_translator(Text *text);

#endif
