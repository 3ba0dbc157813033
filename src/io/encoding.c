#include "io/encoding.h"

#include "base/error.h"

#include <clave/unstable/io.h>
#include <stdlib.h>
#include <string.h>

enum { REPLACEMENT_CHARACTER = 0xFFFD, DOS_END_OF_FILE = 0x1A };

static char *put_utf8(uint32_t code, char *out)
{
    static const unsigned char leads[] = {0x00, 0xC0, 0xE0, 0xF0};
    int tail = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[tail] | code >> 6 * tail);
    while (tail-- > 0)
        *out++ = (char)(0x80 | (code >> 6 * tail & 0x3F));
    return out;
}

static bool is_utf8(const unsigned char *at, const unsigned char *end)
{
    while (at < end) {
        unsigned lead = *at++;
        if (lead >= 0x80 && (lead < 0xC2 || lead > 0xF4))
            return false;
        for (int tail = (lead >= 0xC0) + (lead >= 0xE0) + (lead >= 0xF0); tail > 0; tail--)
            if (at == end || (*at++ & 0xC0) != 0x80)
                return false;
    }
    return true;
}

size_t encoding_to_utf8(const char *begin, const char *end, char *out)
{
    /* Windows-1252 differs from Unicode's first 256 characters only from 0x80 to 0x9F. */
    static const uint_least16_t differing[] = u"€�‚ƒ„…†‡ˆ‰Š‹Œ�Ž��‘’“”•–—˜™š›œ�žŸ";
    const unsigned char *at = (const unsigned char *)begin, *stop = (const unsigned char *)end;
    if (is_utf8(at, stop)) {
        memcpy(out, begin, (size_t)(end - begin));
        return (size_t)(end - begin);
    }
    char *next = out;
    for (; at < stop; at++)
        next = put_utf8(*at >= 0x80 && *at < 0xA0 ? differing[*at - 0x80] : *at, next);
    return (size_t)(next - out);
}

typedef struct Encoding {
    const char *mark;
    size_t mark_size, unit_size;
    bool is_big_endian;
} Encoding;

static bool starts_with(const FileContents *contents, const char *bytes, size_t size)
{
    return contents->size >= size && memcmp(contents->bytes, bytes, size) == 0;
}

static Encoding find_encoding(const FileContents *contents)
{
    static const Encoding marked[] = {{"\xEF\xBB\xBF", 3, 1, false},
                                      {"\xFF\xFE\0\0", 4, 4, false},
                                      {"\0\0\xFE\xFF", 4, 4, true},
                                      {"\xFF\xFE", 2, 2, false},
                                      {"\xFE\xFF", 2, 2, true}};
    for (size_t i = 0; i < COUNT_OF(marked); i++)
        if (starts_with(contents, marked[i].mark, marked[i].mark_size))
            return marked[i];
    /* With no mark, UTF-16 shows in its digits and delimiters: every other byte is zero. */
    size_t zeros[2] = {0}, size = contents->size < 1024 ? contents->size : 1024;
    for (size_t i = 0; i < size; i++)
        zeros[i % 2] += contents->bytes[i] == 0;
    bool is_big_endian = zeros[0] > zeros[1];
    bool is_utf16 = zeros[!is_big_endian] > size / 4 + zeros[is_big_endian];
    return (Encoding){"", 0, is_utf16 ? 2 : 1, is_big_endian};
}

static uint32_t read_unit(const char *at, Encoding encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding.unit_size; i++)
        unit = unit << 8 | (uint8_t)at[encoding.is_big_endian ? i : encoding.unit_size - 1 - i];
    return unit;
}

static clave_status convert_wide_text(TextFile *file, Encoding encoding)
{
    size_t step = encoding.unit_size, count = (size_t)(file->end - file->begin) / step;
    char *converted = calloc(count + 1, step == 2 ? 3 : 4), *out = converted;
    if (!converted)
        return FAIL_NO_MEMORY();
    for (size_t i = 0; i < count; i++) {
        uint32_t code = read_unit(file->begin + i * step, encoding);
        if (code >> 10 == 0xD800 >> 10 && i + 1 < count) {
            uint32_t second = read_unit(file->begin + (i + 1) * step, encoding);
            if (second >> 10 == 0xDC00 >> 10) {
                code = 0x10000 + ((code & 0x3FF) << 10 | (second & 0x3FF));
                i++;
            }
        }
        bool is_valid = code <= 0x10FFFF && (code < 0xD800 || code > 0xDFFF);
        out = put_utf8(is_valid ? code : REPLACEMENT_CHARACTER, out);
    }
    file_unload(&file->contents);
    *file = (TextFile){{.bytes = converted, .size = (size_t)(out - converted)}, converted, out};
    return CLAVE_OK;
}

static clave_status refuse_binary(const char *path, const FileContents *contents)
{
    static const char *const signatures[][2] = {
        {"PK\x03\x04", "a workbook or a zip archive; save or unpack it as CSV"},
        {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"\x93NUMPY", "a NumPy array; give it the extension .npy"},
        {"\x89PNG", "an image"},
        {"\xFF\xD8\xFF", "an image"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (starts_with(contents, signatures[i][0], strlen(signatures[i][0])))
            return FAIL(CLAVE_ERROR_FILE, "'%s' is not text: it is %s", file_input_name(path),
                        signatures[i][1]);
    return CLAVE_OK;
}

clave_status text_file_open(const char *path, TextFile *file)
{
    TRY(refuse_binary(path, &file->contents));
    Encoding encoding = find_encoding(&file->contents);
    file->begin = file->contents.bytes + encoding.mark_size;
    file->end = file->contents.bytes + file->contents.size;
    if (encoding.unit_size > 1)
        TRY(convert_wide_text(file, encoding));
    if (file->end > file->begin && file->end[-1] == DOS_END_OF_FILE)
        file->end--;
    return CLAVE_OK;
}

static clave_status copy_as_string(const char *path, const TextFile *file, char **out)
{
    size_t size = (size_t)(file->end - file->begin);
    if (memchr(file->begin, '\0', size))
        return FAIL(CLAVE_ERROR_FILE, "'%s' is not text", file_input_name(path));
    char *text = calloc(size + 1, UTF8_GROWTH);
    if (!text)
        return FAIL_NO_MEMORY();
    size_t length = encoding_to_utf8(file->begin, file->end, text), kept = 0;
    for (size_t i = 0; i < length; i++)
        if (text[i] != '\r')
            text[kept++] = text[i];
        else if (text[i + 1] != '\n')
            text[kept++] = '\n';
    text[kept] = '\0';
    *out = text;
    return CLAVE_OK;
}

clave_status clave_text_read(const char *path, char **text)
{
    *text = NULL;
    TextFile file;
    TRY(file_load(path, &file.contents));
    clave_status status = text_file_open(path, &file);
    if (status == CLAVE_OK)
        status = copy_as_string(path, &file, text);
    file_unload(&file.contents);
    return status;
}

void clave_text_release(char *text)
{
    free(text);
}
