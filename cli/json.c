#include "json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

static void begin_value(Json *json, const char *key)
{
    if (json->depth > 0)
        printf("%s\n%*s", json->needs_comma ? "," : "", 2 * json->depth, "");
    if (key)
        printf("\"%s\": ", key);
    json->needs_comma = true;
}

static void print_quoted(const char *text, size_t length)
{
    putchar('"');
    for (const char *at = text; at < text + length; at++) {
        if ((unsigned char)*at < ' ')
            printf("\\u%04x", (unsigned)*at);
        else
            printf("%s%c", *at == '"' || *at == '\\' ? "\\" : "", *at);
    }
    putchar('"');
}

void json_open(Json *json, const char *key, char bracket)
{
    begin_value(json, key);
    putchar(bracket);
    *json = (Json){.depth = json->depth + 1};
}

void json_close(Json *json, char bracket)
{
    *json = (Json){.depth = json->depth - 1, .needs_comma = true};
    printf("\n%*s%c%s", 2 * json->depth, "", bracket, json->depth ? "" : "\n");
}

void json_text(Json *json, const char *key, const char *text)
{
    begin_value(json, key);
    if (text)
        print_quoted(text, strlen(text));
    else
        fputs("null", stdout);
}

void json_words(Json *json, const char *key, const char *text)
{
    json_open(json, key, '[');
    for (size_t length; (length = strcspn(text += strspn(text, " "), " ")); text += length) {
        begin_value(json, NULL);
        print_quoted(text, length);
    }
    json_close(json, ']');
}

void json_integer(Json *json, const char *key, uint64_t number)
{
    begin_value(json, key);
    printf("%" PRIu64, number);
}

void json_float(Json *json, const char *key, double number)
{
    begin_value(json, key);
    if (isfinite(number))
        printf("%.9g", number);
    else
        fputs("null", stdout);
}

void json_boolean(Json *json, const char *key, bool value)
{
    begin_value(json, key);
    fputs(value ? "true" : "false", stdout);
}
