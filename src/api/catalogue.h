/* Every function of the language. */
#ifndef CLAVE_API_CATALOGUE_H
#define CLAVE_API_CATALOGUE_H

#include "compiler/frontend/function.h"

extern const FunctionGroup *const all_functions[];

#endif
