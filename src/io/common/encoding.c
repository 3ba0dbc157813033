#include "io/common/encoding.h"

#include "core/error.h"
#include "core/libraries.h"
#include "core/remedy.h"
#include "core/text.h"
#include "io/common/decoder.h"
#include "io/common/scanner.h"
#include "io/common/utf8.h"

#include <clave/unstable/io.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define BYTE_ORDER_MARK "\uFEFF"
#define WESTERN "CP1252"

enum { DOS_END_OF_FILE = 0x1A, HEAD_BYTES = 1024, EVIDENCE_BYTES = 8192, NAME_CAPACITY = 32 };

static bool starts_with(const char *begin, const char *end, const char *bytes)
{
    return (size_t)(end - begin) >= strlen(bytes) && memcmp(begin, bytes, strlen(bytes)) == 0;
}

static const char *end_of_head(const TextFile *file)
{
    return file->end - file->begin > HEAD_BYTES ? file->begin + HEAD_BYTES : file->end;
}

/* ---- Naming the encoding --------------------------------------------------------------------- */

typedef struct Trial {
    char text[DECODED_GROWTH * EVIDENCE_BYTES];
    size_t size, damaged_count;
} Trial;

static bool try_decoding(const char *encoding, const char *begin, const char *end, Trial *trial)
{
    Decoder decoder;
    if (!*encoding || !decoder_open(encoding, &decoder))
        return false;
    const char *stop = decoder_run(&decoder, begin, end, trial->text);
    decoder_close(&decoder);
    trial->size = stop ? (size_t)(stop - trial->text) : 0;
    trial->damaged_count = decoder.damaged_count;
    return stop != NULL;
}

/* uchardet takes these for ASCII unless they have a mark. Digits and delimiters shrink when they
 * are decoded rightly, and grow when not. NULL for none. */
static const char *name_wide_encoding(const TextFile *file)
{
    static const char *const encodings[] = {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"};
    const char *begin = file->begin, *end = end_of_head(file);
    size_t size = (size_t)(end - begin);
    if (!memchr(begin, 0, size) && !(size && (uint8_t)*begin >= 0xFE))
        return NULL;
    Trial trial;
    for (size_t i = 0; i < COUNT_OF(encodings); i++)
        if (try_decoding(encodings[i], begin, end, &trial) &&
            (starts_with(trial.text, trial.text + trial.size, BYTE_ORDER_MARK) ||
             (trial.size < size && !trial.damaged_count && !memchr(trial.text, 0, trial.size))))
            return encodings[i];
    return NULL;
}

/* Declared here, so that the build needs no header for them. */
#define UCHARDET_FUNCTIONS(EACH)                                                                   \
    EACH(void *, new, (void))                                                                      \
    EACH(int, handle_data, (void *detector, const char *bytes, size_t size))                       \
    EACH(void, data_end, (void *detector))                                                         \
    EACH(const char *, get_charset, (void *detector))                                              \
    EACH(void, delete, (void *detector))

static struct {
    UCHARDET_FUNCTIONS(SYSTEM_DECLARE_POINTER)
} uchardet;

/* The first lines that are not UTF-8, which in a table may lie far apart. Returns their size. */
static size_t gather_evidence(const TextFile *file, char evidence[EVIDENCE_BYTES])
{
    size_t size = 0;
    for (const char *line = file->begin, *next; line < file->end; line = next) {
        next = next_line(line, file->end);
        if (utf8_is_valid(line, next))
            continue;
        size_t length = (size_t)(next - line);
        if (size && length > EVIDENCE_BYTES - size)
            break;
        length = length < EVIDENCE_BYTES ? length : EVIDENCE_BYTES;
        memcpy(evidence + size, line, length);
        size += length;
    }
    return size;
}

static void ask_uchardet(const char *bytes, size_t size, char name[NAME_CAPACITY])
{
    void *detector = uchardet.new();
    uchardet.handle_data(detector, bytes, size);
    uchardet.data_end(detector);
    const char *answer = uchardet.get_charset(detector);
    /* Files have Microsoft's additions to it, which iconv keeps under another name. */
    snprintf(name, NAME_CAPACITY, "%s", strcmp(answer, "SHIFT_JIS") == 0 ? "CP932" : answer);
    uchardet.delete(detector);
}

/* By the lead bytes of Greek and all that follows it in Unicode, but for symbols. */
static bool has_other_script(const Trial *trial)
{
    for (size_t i = 0; i < trial->size; i++) {
        uint8_t byte = (uint8_t)trial->text[i];
        if (byte >= 0xCE && byte != 0xE1 && byte != 0xE2)
            return true;
    }
    return false;
}

/* On the few words of a table, uchardet tells scripts apart well, but one Latin code page from
 * another so badly that its answer is only passed on. False leaves the file to Windows-1252. */
static bool name_other_script(TextFile *file, char name[NAME_CAPACITY])
{
#define IMPORT(Result, name, parameters) {"uchardet_" #name, &uchardet.name},
    static const Import imports[] = {UCHARDET_FUNCTIONS(IMPORT){0}};
    if (!library_import(LIBRARY_UCHARDET, imports)) {
        snprintf(
            file->note, sizeof file->note,
            "it is not UTF-8, and is read as Windows-1252; if that is wrong, name its encoding "
            "with --encoding, or " REMEDY("uchardet (libuchardet0)",
                                          "uchardet.dll") " to have it found");
        return false;
    }
    char evidence[EVIDENCE_BYTES];
    size_t size = gather_evidence(file, evidence);
    ask_uchardet(evidence, size, name);
    Trial named, western;
    bool is_sound = try_decoding(name, evidence, evidence + size, &named) && !named.damaged_count;
    if (is_sound && has_other_script(&named)) {
        snprintf(file->note, sizeof file->note,
                 "it is read as %s; if that is wrong, name its encoding with --encoding", name);
        return true;
    }
    if (!is_sound || !try_decoding(WESTERN, evidence, evidence + size, &western) ||
        western.size != named.size || memcmp(western.text, named.text, named.size) != 0)
        snprintf(file->note, sizeof file->note,
                 "it is read as Windows-1252; if that is wrong, try --encoding %s",
                 is_sound ? name : "NAME");
    return false;
}

/* ---- Converting ------------------------------------------------------------------------------ */

/* Files that were joined, or edited in two programs, have lines of both kinds. */
static char *decode_other_lines(Decoder *decoder, const TextFile *file, char *out)
{
    for (const char *line = file->begin, *next; out && line < file->end; line = next) {
        next = next_line(line, file->end);
        if (utf8_is_valid(line, next))
            out = (char *)memcpy(out, line, (size_t)(next - line)) + (next - line);
        else
            out = decoder_run(decoder, line, next, out);
    }
    return out;
}

static clave_status convert(const char *path, const char *encoding, bool spares_utf8,
                            TextFile *file)
{
    Decoder decoder;
    if (!decoder_open(encoding, &decoder))
        return FAIL(CLAVE_ERROR_FILE,
                    "cannot read '%s': this system knows no encoding '%s'; --encoding takes a "
                    "name such as utf-8, windows-1250 or shift_jis",
                    file_input_name(path), encoding);
    char *begin = calloc((size_t)(file->end - file->begin) + 1, DECODED_GROWTH), *end = NULL;
    if (begin)
        end = spares_utf8 ? decode_other_lines(&decoder, file, begin)
                          : decoder_run(&decoder, file->begin, file->end, begin);
    decoder_close(&decoder);
    if (!end) {
        free(begin);
        return FAIL_NO_MEMORY();
    }
    file_unload(&file->contents);
    file->contents = (FileContents){.bytes = begin, .size = (size_t)(end - begin)};
    file->begin = begin;
    file->end = end;
    if (decoder.damaged_count && !*file->note)
        snprintf(file->note, sizeof file->note,
                 "some of its bytes are not %s, and are read as U+FFFD; --encoding names another",
                 encoding);
    return CLAVE_OK;
}

/* ---- Opening --------------------------------------------------------------------------------- */

static clave_status refuse_by_signature(const char *path, const TextFile *file)
{
    static const char *const signatures[][2] = {
        {"PK\x03\x04", "a workbook or a zip archive; save or unpack it as CSV"},
        {"\xD0\xCF\x11\xE0", "a workbook; save it as CSV"},
        {"\x1F\x8B", "compressed with gzip; unpack it first"},
        {"\x04\x22\x4D\x18", "compressed with LZ4; put .lz4 after its name"},
        {"\x93NUMPY", "a NumPy array; give it the extension .npy"},
        {"\x89PNG", "an image"},
        {"\xFF\xD8\xFF", "an image"},
    };
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (starts_with(file->begin, file->end, signatures[i][0]))
            return FAIL(CLAVE_ERROR_FILE, "'%s' is not text: it is %s", file_input_name(path),
                        signatures[i][1]);
    return CLAVE_OK;
}

/* Text may be padded with zeros, or have colour codes, but has hardly any of the lowest controls.
 */
static bool is_binary(const TextFile *file)
{
    const char *end = end_of_head(file);
    size_t controls = 0, others = 0;
    for (const uint8_t *at = (const uint8_t *)file->begin; at < (const uint8_t *)end; at++) {
        controls += *at && (*at < '\a' || (*at > '\r' && *at < DOS_END_OF_FILE));
        others += *at != 0;
    }
    return controls > 2 + others / 50;
}

static clave_status make_utf8(const char *path, const char *encoding, TextFile *file)
{
    const char *wide = name_wide_encoding(file);
    /* A name such as "UTF-16" leaves the order of the bytes to the file. */
    if (wide && (!encoding || text_contains_any_case(wide, encoding)))
        return convert(path, wide, false, file);
    if (!encoding && is_binary(file))
        return FAIL(CLAVE_ERROR_FILE,
                    "cannot read '%s': unsupported file format; Clave reads text tables, PNG and "
                    "JPEG images, and .npy arrays",
                    file_input_name(path));
    bool may_be_utf8 = !encoding || text_equals_any_case(encoding, "UTF-8");
    if (may_be_utf8 && utf8_is_all_valid(file->begin, file->end))
        return CLAVE_OK;
    if (encoding)
        return convert(path, encoding, false, file);
    char name[NAME_CAPACITY];
    bool is_named = name_other_script(file, name);
    return convert(path, is_named ? name : WESTERN, !is_named, file);
}

clave_status text_file_open(const char *path, const char *encoding, TextFile *file)
{
    file->begin = file->contents.bytes;
    file->end = file->begin + file->contents.size;
    TRY(refuse_by_signature(path, file));
    TRY(make_utf8(path, encoding, file));
    if (starts_with(file->begin, file->end, BYTE_ORDER_MARK))
        file->begin += strlen(BYTE_ORDER_MARK);
    if (file->end > file->begin && file->end[-1] == DOS_END_OF_FILE)
        file->end--;
    return CLAVE_OK;
}

static clave_status copy_as_string(const char *path, const TextFile *file, char **out)
{
    size_t size = (size_t)(file->end - file->begin);
    if (memchr(file->begin, '\0', size))
        return FAIL(CLAVE_ERROR_FILE, "'%s' is not text", file_input_name(path));
    char *text = calloc(size + 1, 1);
    if (!text)
        return FAIL_NO_MEMORY();
    size_t kept = 0;
    for (const char *at = file->begin; at < file->end; at++)
        if (*at != '\r')
            text[kept++] = *at;
        else if (at + 1 == file->end || at[1] != '\n')
            text[kept++] = '\n';
    *out = text;
    return CLAVE_OK;
}

clave_status clave_text_read(const char *path, char **text)
{
    *text = NULL;
    TextFile file = {0};
    TRY(file_load(path, &file.contents));
    clave_status status = text_file_open(path, NULL, &file);
    if (status == CLAVE_OK)
        status = copy_as_string(path, &file, text);
    file_unload(&file.contents);
    return status;
}

void clave_text_release(char *text)
{
    free(text);
}
