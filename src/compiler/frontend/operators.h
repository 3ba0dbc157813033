/* What each operator token means. */
#ifndef CLAVE_COMPILER_FRONTEND_OPERATORS_H
#define CLAVE_COMPILER_FRONTEND_OPERATORS_H

#include "compiler/ir/graph.h"
#include "compiler/syntax/lexer.h"

Node *operator_unary(Graph *graph, TokenKind symbol, Node *a);
Node *operator_binary(Graph *graph, TokenKind symbol, Node *a, Node *b);

#endif
