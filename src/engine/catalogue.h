/* Every function of the language. */
#ifndef CLAVE_ENGINE_CATALOGUE_H
#define CLAVE_ENGINE_CATALOGUE_H

#include "compiler/frontend/function.h"

extern const FunctionGroup *const all_functions[];

#endif
