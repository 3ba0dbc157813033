/* What each operator token means. */
#ifndef CLAVE_FORMULA_OPERATORS_H
#define CLAVE_FORMULA_OPERATORS_H

#include "formula/graph.h"
#include "formula/lexer.h"

Node *operator_unary(Graph *graph, TokenKind symbol, Node *a);
Node *operator_binary(Graph *graph, TokenKind symbol, Node *a, Node *b);

#endif
