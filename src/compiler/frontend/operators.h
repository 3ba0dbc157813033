/* What each operator token means. */
#ifndef CLAVE_COMPILER_FRONTEND_OPERATORS_H
#define CLAVE_COMPILER_FRONTEND_OPERATORS_H

#include "compiler/ir/builder/builder.h"
#include "compiler/syntax/lexer.h"

Node *operator_unary(Builder *builder, TokenKind symbol, Node *a);
Node *operator_binary(Builder *builder, TokenKind symbol, Node *a, Node *b);

#endif
