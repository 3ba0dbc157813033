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

/* The bytes of the character that starts here, or 0 if they are not UTF-8. */
static size_t character_size(const unsigned char *at, size_t left)
{
    size_t size = *at < 0x80   ? 1
                  : *at < 0xC2 ? 0
                  : *at < 0xE0 ? 2
                  : *at < 0xF0 ? 3
                  : *at < 0xF5 ? 4
                               : 0;
    for (size_t i = 1; i < size; i++)
        if (i == left || (at[i] & 0xC0) != 0x80)
            return 0;
    return size;
}

/* Drivers give names in any encoding. What is not UTF-8 is taken for Latin-1. */
static void print_quoted(const char *text, size_t length)
{
    putchar('"');
    for (size_t i = 0, size; i < length; i += size ? size : 1) {
        const unsigned char *at = (const unsigned char *)text + i;
        size = character_size(at, length - i);
        if (*at < ' ' || !size)
            printf("\\u%04x", *at);
        else
            printf("%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", (int)size, text + i);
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
