#ifndef CLAVE_OPS_LINALG_NORM_H
#define CLAVE_OPS_LINALG_NORM_H

#include "compiler/frontend/function.h"

Value build_norm(const Call *call);

#endif
