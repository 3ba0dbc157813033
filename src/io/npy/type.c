#include "io/npy/type.h"

#include "core/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_SLOTS = 1 << 16, MAX_LEVELS = 8, LARGEST_RECORD = 1 << 30 };

/* ---- Numbers --------------------------------------------------------------------------------- */

/* Those that have no size in them. C's types are as wide as on this machine, as NumPy takes them.
 */
static const struct {
    const char *names;
    char kind;
    size_t bytes;
} plain_names[] = {
    {"? bool bool_ bool8", 'b', 1},
    {"b byte", 'i', 1},
    {"B ubyte", 'u', 1},
    {"h short", 'i', sizeof(short)},
    {"H ushort", 'u', sizeof(short)},
    {"i intc", 'i', sizeof(int)},
    {"I uintc", 'u', sizeof(int)},
    {"l long", 'i', sizeof(long)},
    {"L ulong", 'u', sizeof(long)},
    {"q longlong", 'i', sizeof(long long)},
    {"Q ulonglong", 'u', sizeof(long long)},
    {"n p int int_ int0 intp", 'i', sizeof(size_t)},
    {"N P uint uint0 uintp", 'u', sizeof(size_t)},
    {"e half", 'f', 2},
    {"f single", 'f', 4},
    {"d double float float_", 'f', 8},
    {"F csingle singlecomplex", 'c', 8},
    {"D cdouble cfloat complex complex_", 'c', 16},
};

typedef struct Spelling {
    char kind; /* 0 if it is none of NumPy's */
    size_t bytes;
    bool is_swapped;
} Spelling;

/* 0 unless the text is a number, and nothing else. */
static size_t size_in(const char *text)
{
    char *end;
    long size = strtol(text, &end, 10);
    return *end || size < 0 || size > LARGEST_RECORD ? 0 : (size_t)size;
}

/* Before the name may come its byte order, and a shape of one element: "<()f4" or "1f4". */
static Spelling read_spelling(const char *text)
{
    static const char *const sized_names[] = {"int", "uint", "float", "complex"};
    const char *name = text + strspn(text, "<>|=(), ");
    if (*name == '1')
        name += 1 + strspn(name + 1, "<>|=), ");
    bool is_swapped = memchr(text, npy_native_order() == '<' ? '>' : '<', (size_t)(name - text));
    for (size_t i = 0; i < COUNT_OF(plain_names) && *name && !strchr(name, ' '); i++) {
        if (text_has_word(plain_names[i].names, name))
            return (Spelling){plain_names[i].kind, plain_names[i].bytes, is_swapped};
    }
    for (size_t i = 0; i < COUNT_OF(sized_names); i++) {
        size_t length = strlen(sized_names[i]);
        if (strncmp(name, sized_names[i], length) == 0 && size_in(name + length) % 8 == 0)
            return (Spelling){*name, size_in(name + length) / 8, is_swapped};
    }
    return (Spelling){*name, *name ? size_in(name + 1) : 0, is_swapped};
}

static const char *describe_unsupported(char kind)
{
    switch (kind) {
    case 'O':
        return "Python objects; convert it with .astype(float) or .astype(str) before saving";
    case 'M':
    case 'm':
        return "times in a unit that Clave lacks; convert it to days or a finer unit, down to "
               "nanoseconds";
    default:
        return "a type that Clave lacks; convert it with .astype(float) before saving";
    }
}

static clave_status find_type(Spelling spelling, clave_type *type)
{
    for (*type = CLAVE_BOOL; *type <= CLAVE_C128; ++*type) {
        if (spelling.kind != '-' && spelling.kind == NPY_KINDS[*type] &&
            spelling.bytes == clave_type_size(*type))
            return CLAVE_OK;
    }
    return FAIL(CLAVE_ERROR_FILE, "holds %s", describe_unsupported(spelling.kind));
}

/* From "<M8[ns]" or "datetime64[ns]". With no unit, all are NaT. */
static TimeType read_time(const char *text)
{
    const char *name = text + strspn(text, "<>|="), *unit = name + strcspn(name, "[");
    bool is_date = strncmp(name, "M8", 2) == 0 || strncmp(name, "datetime64", 10) == 0;
    if (!is_date && strncmp(name, "m8", 2) != 0 && strncmp(name, "timedelta64", 11) != 0)
        return (TimeType){0};
    char whole[2 * STRING_CAPACITY];
    snprintf(whole, sizeof whole, "%s%s", is_date ? "datetime64" : "timedelta64",
             *unit ? unit : "[D]");
    return time_type_named(whole);
}

clave_status npy_take_type(Cursor *cursor, NpyHeader *header)
{
    char text[STRING_CAPACITY];
    if (!cursor_take_string(cursor, text))
        return npy_fail_damaged();
    Spelling spelling = read_spelling(text);
    header->time = read_time(text);
    if (header->time.kind)
        spelling = (Spelling){'i', sizeof(int64_t), spelling.is_swapped};
    header->character_bytes = spelling.kind == 'U' ? 4 : spelling.kind == 'S';
    header->item_bytes = spelling.bytes * (spelling.kind == 'U' ? 4 : 1);
    header->is_swapped = spelling.is_swapped && header->item_bytes > 1;
    return header->character_bytes && spelling.bytes ? CLAVE_OK
                                                     : find_type(spelling, &header->type);
}

/* ---- Records --------------------------------------------------------------------------------- */

static clave_status take_list(Cursor *cursor, NpyFields *fields, size_t level, size_t *bytes);

/* It may come after a title, as in ('s0', 'x'). */
static bool take_name(Cursor *cursor, char name[STRING_CAPACITY])
{
    if (!cursor_take(cursor, "("))
        return cursor_take_string(cursor, name);
    return cursor_take_string(cursor, name) && cursor_take(cursor, ",") &&
           cursor_take_string(cursor, name) && cursor_take(cursor, ")");
}

/* Adds the slots of one element of a field, as if it began a record. Padding has none. */
static clave_status take_element(Cursor *cursor, NpyFields *fields, size_t level, size_t *bytes)
{
    if (cursor_take(cursor, "["))
        return take_list(cursor, fields, level + 1, bytes);
    char text[STRING_CAPACITY];
    if (!cursor_take_string(cursor, text))
        return npy_fail_damaged();
    Spelling spelling = read_spelling(text);
    *bytes = spelling.bytes;
    if (spelling.kind == 'V')
        return CLAVE_OK;
    NpySlot slot = {{""}, spelling.is_swapped};
    if (spelling.kind == 'c' || find_type(spelling, &slot.place.type) != CLAVE_OK)
        return FAIL(CLAVE_ERROR_FILE, "has a field of the type '%s', which no kernel's struct has",
                    text);
    LIST_PUSH(fields->arena, fields->slots, slot);
    return CLAVE_OK;
}

/* Turns the slots from `first` on, which are one element's, into those of the whole field. */
static void repeat_element(NpyFields *fields, size_t first, const char *name, size_t count,
                           size_t offset, size_t element_bytes)
{
    size_t each = fields->slots.count - first;
    for (size_t i = each; i < each * count; i++) {
        NpySlot slot = fields->slots.items[first + i % each];
        LIST_PUSH(fields->arena, fields->slots, slot);
    }
    fields->slots.count = first + each * count;
    for (size_t i = 0; i < each * count; i++) {
        clave_record_slot *slot = &fields->slots.items[first + i].place;
        const char *index = count > 1 ? text_format(fields->arena, "[%zu]", i / each) : "";
        slot->name =
            text_format(fields->arena, "%s%s%s%s", name, index, *slot->name ? "." : "", slot->name);
        slot->offset += offset + i / each * element_bytes;
    }
}

/* (name, type) or (name, type, shape), at the end of a record of `*bytes` so far. */
static clave_status take_field(Cursor *cursor, NpyFields *fields, size_t level, size_t *bytes)
{
    char name[STRING_CAPACITY];
    if (!cursor_take(cursor, "(") || !take_name(cursor, name) || !cursor_take(cursor, ","))
        return npy_fail_damaged();
    size_t first = fields->slots.count, element_bytes = 0, rank = 0;
    TRY(take_element(cursor, fields, level, &element_bytes));
    int64_t shape[CLAVE_MAX_RANK];
    cursor_take(cursor, ",");
    if (!cursor_take(cursor, ")")) {
        TRY(cursor_take_shape(cursor, &rank, shape));
        if (!cursor_take(cursor, ")"))
            return npy_fail_damaged();
    }
    double count = 1;
    for (size_t axis = 0; axis < rank; axis++)
        count *= (double)shape[axis];
    fields->slots_made += count * (double)(fields->slots.count - first);
    if (count > LARGEST_RECORD || (double)*bytes + count * (double)element_bytes > LARGEST_RECORD ||
        fields->slots_made > MAX_SLOTS)
        return FAIL(CLAVE_ERROR_FILE, "has records too large to match by field; save its bytes");
    repeat_element(fields, first, name, (size_t)count, *bytes, element_bytes);
    *bytes += (size_t)count * element_bytes;
    return CLAVE_OK;
}

static clave_status take_list(Cursor *cursor, NpyFields *fields, size_t level, size_t *bytes)
{
    if (level == MAX_LEVELS)
        return FAIL(CLAVE_ERROR_FILE, "has records more than %d deep", MAX_LEVELS);
    for (*bytes = 0; !cursor_take(cursor, "]"); cursor_take(cursor, ","))
        TRY(take_field(cursor, fields, level, bytes));
    return CLAVE_OK;
}

clave_status npy_take_fields(Cursor *cursor, NpyFields *fields, size_t *record_bytes)
{
    fields->slots.count = 0;
    TRY(take_list(cursor, fields, 0, record_bytes));
    return fields->slots.count ? CLAVE_OK : FAIL(CLAVE_ERROR_FILE, "has records with no numbers");
}
