/* Printing JSON, a value a line. */
#ifndef CLAVE_CLI_JSON_H
#define CLAVE_CLI_JSON_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as all zeros. The key is NULL for the outermost value, and inside a list. */
typedef struct Json {
    int depth;
    bool needs_comma;
} Json;

/* The bracket is '{' or '[' to open, and '}' or ']' to close. */
void json_open(Json *json, const char *key, char bracket);
void json_close(Json *json, char bracket);

void json_text(Json *json, const char *key, const char *text);  /* null for NULL */
void json_words(Json *json, const char *key, const char *text); /* a list, split at spaces */
void json_integer(Json *json, const char *key, uint64_t number);
void json_float(Json *json, const char *key, double number); /* null unless it is finite */
void json_boolean(Json *json, const char *key, bool value);

#endif
