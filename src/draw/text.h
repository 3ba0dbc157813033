/* The `text` function. */
#ifndef CLAVE_DRAW_TEXT_H
#define CLAVE_DRAW_TEXT_H

#include "compiler/frontend/function.h"

Value build_text(const Call *call);

#endif
