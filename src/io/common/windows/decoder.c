#include "io/common/decoder.h"

#include "core/error.h"
#include "core/system.h"
#include "core/text.h"
#include "core/windows/wide.h"

#define COBJMACROS
#include <mlang.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>

/* Code pages that have numbers, but that MultiByteToWideChar does not take. */
enum { UTF16_LITTLE = 1200, UTF16_BIG = 1201, UTF32_LITTLE = 12000, UTF32_BIG = 12001 };

/* MLang is made without COM, which a library should not start on its caller's thread. */
static IMultiLanguage *open_mlang(void)
{
    static const GUID class = {0x275C23E2,
                               0x3747,
                               0x11D0,
                               {0x9F, 0xEA, 0, 0xAA, 0, 0x3F, 0x86, 0x46}},
                      face = {0x275C23E1,
                              0x3747,
                              0x11D0,
                              {0x9F, 0xEA, 0, 0xAA, 0, 0x3F, 0x86, 0x46}},
                      factory_face = {1, 0, 0, {0xC0, 0, 0, 0, 0, 0, 0, 0x46}};
    void *library = system_load_library("mlang.dll");
    LPFNGETCLASSOBJECT get_factory =
        library ? (LPFNGETCLASSOBJECT)system_find_function(library, "DllGetClassObject") : NULL;
    IClassFactory *factory;
    IMultiLanguage *mlang;
    if (!get_factory || FAILED(get_factory(&class, &factory_face, (void **)&factory)))
        return NULL;
    HRESULT result = IClassFactory_CreateInstance(factory, NULL, &face, (void **)&mlang);
    IClassFactory_Release(factory);
    return SUCCEEDED(result) ? mlang : NULL;
}

static UINT ask_for_code_page(const char *name)
{
    IMultiLanguage *mlang = open_mlang();
    if (!mlang)
        return 0;
    struct {
        DWORD bytes;
        WideText wide;
    } string = {.wide = wide_text(name)};
    string.bytes = (DWORD)(wcslen(string.wide.text) * sizeof(wchar_t));
    MIMECSETINFO info;
    HRESULT result = IMultiLanguage_GetCharsetInfo(mlang, string.wide.text, &info);
    IMultiLanguage_Release(mlang);
    return result == S_OK ? info.uiInternetEncoding : 0;
}

static bool is_wide(UINT page)
{
    return page == UTF16_LITTLE || page == UTF16_BIG || page == UTF32_LITTLE || page == UTF32_BIG;
}

/* 0 for none. The table has names, uchardet's among them, for which MLang gives no page that
 * MultiByteToWideChar takes. A name's second row is the part of it that every system has. */
static UINT code_page_named(const char *name)
{
    static const struct {
        const char *name;
        UINT page;
    } known[] = {{"UTF-16", UTF16_LITTLE},
                 {"UTF-16LE", UTF16_LITTLE},
                 {"UTF-16BE", UTF16_BIG},
                 {"UTF-32", UTF32_LITTLE},
                 {"UTF-32LE", UTF32_LITTLE},
                 {"UTF-32BE", UTF32_BIG},
                 {"EUC-JP", 20932},
                 {"EUC-KR", 949},
                 {"GB18030", 54936},
                 {"GB18030", 936},
                 {"GBK", 936},
                 {"ISO-8859-11", 874},
                 {"MAC-CENTRALEUROPE", 10029},
                 {"MAC-CYRILLIC", 10007},
                 {"TIS-620", 874},
                 {"UHC", 949}};
    for (size_t i = 0; i < COUNT_OF(known); i++) {
        UINT page = known[i].page;
        if (text_equals_any_case(name, known[i].name) && (is_wide(page) || IsValidCodePage(page)))
            return page;
    }
    size_t prefix = _strnicmp(name, "CP", 2) == 0 ? 2 : _strnicmp(name, "IBM", 3) == 0 ? 3 : 0;
    UINT page = prefix && atoi(name + prefix) ? (UINT)atoi(name + prefix) : ask_for_code_page(name);
    return page && IsValidCodePage(page) ? page : 0;
}

bool decoder_open(const char *name, Decoder *decoder)
{
    *decoder = (Decoder){(intptr_t)code_page_named(name)};
    return decoder->handle != 0;
}

void decoder_close(const Decoder *decoder)
{
    (void)decoder;
}

static int widen_units(UINT page, const char *bytes, int size, wchar_t *wide)
{
    int step = page >= UTF32_LITTLE ? 4 : 2, count = 0;
    bool is_big_endian = page == UTF16_BIG || page == UTF32_BIG;
    for (; size >= step; size -= step, bytes += step) {
        uint32_t unit = 0;
        for (int i = 0; i < step; i++)
            unit = unit << 8 | (uint8_t)bytes[is_big_endian ? i : step - 1 - i];
        bool is_pair = unit > 0xFFFF && unit <= 0x10FFFF;
        if (is_pair)
            wide[count++] = (wchar_t)(HIGH_SURROGATE_START + ((unit - 0x10000) >> 10));
        wide[count++] = (wchar_t)(is_pair         ? LOW_SURROGATE_START + (unit & 0x3FF)
                                  : unit > 0xFFFF ? 0xFFFD
                                                  : unit);
    }
    return count;
}

static int widen(Decoder *decoder, const char *bytes, int size, wchar_t *wide)
{
    UINT page = (UINT)decoder->handle;
    if (is_wide(page)) {
        int count = widen_units(page, bytes, size, wide);
        decoder->damaged_count += wmemchr(wide, 0xFFFD, (size_t)count) != NULL;
        return count;
    }
    int count = MultiByteToWideChar(page, MB_ERR_INVALID_CHARS, bytes, size, wide, size);
    decoder->damaged_count += !count && GetLastError() == ERROR_NO_UNICODE_TRANSLATION;
    return count ? count : MultiByteToWideChar(page, 0, bytes, size, wide, size);
}

char *decoder_run(Decoder *decoder, const char *begin, const char *end, char *out)
{
    size_t size = (size_t)(end - begin);
    wchar_t *wide = size <= INT_MAX / DECODED_GROWTH ? calloc(size + 1, sizeof *wide) : NULL;
    if (!wide)
        return NULL;
    int count = size ? widen(decoder, begin, (int)size, wide) : 0;
    if (count)
        out += WideCharToMultiByte(CP_UTF8, 0, wide, count, out, DECODED_GROWTH * (int)size, NULL,
                                   NULL);
    free(wide);
    return out;
}
