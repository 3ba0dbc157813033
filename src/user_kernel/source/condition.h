/* The arithmetic of an #if. */
#ifndef CLAVE_USER_KERNEL_SOURCE_CONDITION_H
#define CLAVE_USER_KERNEL_SOURCE_CONDITION_H

#include "user_kernel/source/lexemes.h"

/* Of lexemes up to LEXEME_END, whose macros are replaced already. Any word counts as 0. */
int64_t condition_value(const Lexeme *first);

#endif
