/* Runs SSA form on any processor, one precompiled loop over lanes at a time. */
#ifndef CLAVE_JIT_INTERPRETER_H
#define CLAVE_JIT_INTERPRETER_H

#include "jit/ssa/translator.h"

Translator interpreter_translator(Arena *lasting);

#endif
