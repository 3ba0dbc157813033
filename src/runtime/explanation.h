/* The plans of all a request's stages, for people. */
#ifndef CLAVE_RUNTIME_EXPLANATION_H
#define CLAVE_RUNTIME_EXPLANATION_H

#include "runtime/context.h"

/* Runs every stage but the last, since each is planned from what those before it give. */
clave_status explain_request(clave_context *context, const Request *request, Text *text);

#endif
