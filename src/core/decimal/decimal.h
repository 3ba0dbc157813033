/* Exact conversion between floats and decimal text, whatever the locale. */
#ifndef CLAVE_CORE_DECIMAL_DECIMAL_H
#define CLAVE_CORE_DECIMAL_DECIMAL_H

#include <stddef.h>
#include <stdint.h>

enum { DECIMAL_CAPACITY = 32 };

/* Reads [sign] digits [. digits] [e [sign] digits], where the digits on one side of the point may
 * be absent, and rounds correctly. Returns where the number ends, or `begin` if there is none. */
const char *decimal_parse(const char *begin, const char *end, double *value);

/* Write the fewest digits that read back exactly, laid out as Python's repr does, and a
 * terminator. They return the length. */
size_t decimal_format_f64(double value, char text[DECIMAL_CAPACITY]);
size_t decimal_format_f32(float value, char text[DECIMAL_CAPACITY]);
size_t decimal_format_i64(int64_t value, char text[DECIMAL_CAPACITY]);
size_t decimal_format_u64(uint64_t value, char text[DECIMAL_CAPACITY]);

#endif
