#include "user_kernel/analysis/signature.h"

#include "compiler/ir/type.h"
#include "core/hash.h"
#include "core/text.h"

#include <stdlib.h>
#include <string.h>

typedef struct Reader {
    Arena *arena;
    const char *rest;
    Map types;
    clave_type_info *last_type;
    LIST(clave_field_info) fields; /* of that type */
    Signatures out;
} Reader;

/* ---- Types ----------------------------------------------------------------------------------- */

const char *signature_scalar_name(clave_type type)
{
    static const char *const names[TYPE_COUNT] = {
        [CLAVE_I8] = "char",  [CLAVE_I16] = "short",  [CLAVE_I32] = "int",   [CLAVE_I64] = "long",
        [CLAVE_U8] = "uchar", [CLAVE_U16] = "ushort", [CLAVE_U32] = "uint",  [CLAVE_U64] = "ulong",
        [CLAVE_F16] = "half", [CLAVE_F32] = "float",  [CLAVE_F64] = "double"};
    return names[type];
}

static bool find_built_in(const char *name, clave_type_info *out)
{
    static const struct {
        const char *suffix;
        size_t width, room;
    } widths[] = {{"", 1, 1}, {"2", 2, 2}, {"3", 3, 4}, {"4", 4, 4}, {"8", 8, 8}, {"16", 16, 16}};
    for (clave_type type = 0; type < TYPE_COUNT; type++) {
        const char *scalar = signature_scalar_name(type);
        for (size_t i = 0; scalar && i < COUNT_OF(widths); i++) {
            if (strncmp(name, scalar, strlen(scalar)) != 0 ||
                strcmp(name + strlen(scalar), widths[i].suffix) != 0)
                continue;
            size_t bytes = widths[i].room * clave_type_size(type);
            *out = (clave_type_info){type, widths[i].width, bytes, bytes};
            return true;
        }
    }
    return strcmp(name, "void") == 0;
}

/* An unknown name is listed once. */
static clave_type_info find_type(Reader *reader, const char *name)
{
    clave_type_info type = {NO_TYPE, .width = 1, .alignment = 1};
    if (find_built_in(name, &type))
        return type;
    void **place = map_place_of_name(&reader->types, name);
    if (!*place) {
        LIST_PUSH(reader->arena, reader->out.unknown_types, name);
        *place = memcpy(ARENA_NEW(reader->arena, clave_type_info, 1), &type, sizeof type);
    }
    return *(const clave_type_info *)*place;
}

/* ---- Reading --------------------------------------------------------------------------------- */

static char *take_field(Reader *reader)
{
    size_t length = strcspn(reader->rest, "\t\n");
    char *field = arena_string(reader->arena, reader->rest, length);
    reader->rest += length + (reader->rest[length] != '\0');
    return field;
}

/* PoCL renames OpenCL's functions by macro, and with them a kernel `dot` or a parameter `step`. */
static const char *as_written(const char *name)
{
    static const char prefix[] = "_cl_";
    return strncmp(name, prefix, strlen(prefix)) == 0 ? name + strlen(prefix) : name;
}

static size_t take_size(Reader *reader)
{
    return strtoul(take_field(reader), NULL, 10);
}

static clave_type_info take_type(Reader *reader)
{
    clave_type_info type = {.element = (clave_type)strtol(take_field(reader), NULL, 10)};
    type.width = take_size(reader);
    type.bytes = take_size(reader);
    type.alignment = take_size(reader);
    return type;
}

static void read_type(Reader *reader, const char *name)
{
    reader->last_type = ARENA_NEW(reader->arena, clave_type_info, 1);
    *reader->last_type = take_type(reader);
    *map_place_of_name(&reader->types, name) = reader->last_type;
    reader->fields.count = 0;
}

static void read_field(Reader *reader, const char *name)
{
    clave_field_info field = {name, .type = take_type(reader)};
    field.offset = take_size(reader);
    const clave_type_info *inner = map_find_name(&reader->types, take_field(reader));
    if (inner && inner != reader->last_type) {
        field.type.fields = inner->fields;
        field.type.field_count = inner->field_count;
    }
    LIST_PUSH(reader->arena, reader->fields, field);
    reader->last_type->fields = reader->fields.items;
    reader->last_type->field_count = reader->fields.count;
}

static clave_parameter_kind kind_of(const char *space, const char *qualifier, const char *target)
{
    if (strchr(qualifier, '_'))
        return CLAVE_PARAMETER_IMAGE;
    if (strcmp(target, "sampler_t") == 0)
        return CLAVE_PARAMETER_SAMPLER;
    return strcmp(space, "global") == 0     ? CLAVE_PARAMETER_GLOBAL
           : strcmp(space, "constant") == 0 ? CLAVE_PARAMETER_CONSTANT
           : strcmp(space, "local") == 0    ? CLAVE_PARAMETER_LOCAL
                                            : CLAVE_PARAMETER_VALUE;
}

static Parameter take_parameter(Reader *reader, const char *name)
{
    Arena *arena = reader->arena;
    const char *space = take_field(reader), *qualifier = take_field(reader);
    const char *type_name = take_field(reader);
    size_t length = strlen(type_name);
    bool is_pointer = length && type_name[length - 1] == '*';
    const char *target = arena_string(arena, type_name, length - is_pointer);
    bool is_const = strcmp(qualifier, "const") == 0;

    Parameter parameter = {{name, type_name, .kind = kind_of(space, qualifier, target)},
                           image_kind_named(target)};
    clave_parameter_info *info = &parameter.info;
    bool is_opaque = info->kind == CLAVE_PARAMETER_IMAGE || info->kind == CLAVE_PARAMETER_SAMPLER;
    info->type = find_type(reader, is_opaque ? "void" : target);
    info->is_read_only = info->kind == CLAVE_PARAMETER_CONSTANT || (is_pointer && is_const) ||
                         strcmp(qualifier, "read_only") == 0;
    info->is_write_only = strcmp(qualifier, "write_only") == 0;
    info->image_axes = parameter.image_kind ? parameter.image_kind->axes : 0;
    if (info->kind == CLAVE_PARAMETER_IMAGE)
        info->declaration = text_format(arena, "%s %s %s", qualifier, target, name);
    else if (is_pointer)
        info->declaration = text_format(
            arena, "%s %s%s *%s", space,
            is_const && info->kind != CLAVE_PARAMETER_CONSTANT ? "const " : "", target, name);
    else
        info->declaration = text_format(arena, "%s %s", target, name);
    return parameter;
}

Signatures signatures_read(Arena *arena, const char *text)
{
    Reader reader = {arena, text, {arena}};
    while (*reader.rest) {
        const char *word = take_field(&reader), *name = take_field(&reader);
        if (strcmp(word, "type") == 0) {
            read_type(&reader, name);
        } else if (strcmp(word, "field") == 0 && reader.last_type) {
            read_field(&reader, name);
        } else if (strcmp(word, "kernel") == 0) {
            LIST_PUSH(arena, reader.out.kernels, (Signature){as_written(name), name});
        } else if (reader.out.kernels.count) {
            Parameter parameter = take_parameter(&reader, as_written(name));
            LIST_PUSH(arena, reader.out.kernels.items[reader.out.kernels.count - 1].parameters,
                      parameter);
        }
    }
    return reader.out;
}

/* ---- Finding a parameter --------------------------------------------------------------------- */

static clave_status fail_unknown(const Signature *signature, const char *parameter,
                                 bool is_position)
{
    Suggestion suggestion = {.wanted = parameter};
    size_t count = signature->parameters.count;
    for (size_t i = 0; i < count && !is_position; i++)
        suggestion_consider(&suggestion, signature->parameters.items[i].info.name);
    error_format("the kernel %s has no parameter '%s'; ", signature->name, parameter);
    if (suggestion.best)
        return FAIL(CLAVE_ERROR_ARGUMENT, "%sdid you mean '%s'?", clave_last_error(),
                    suggestion.best);
    error_format("%s%sit takes (", clave_last_error(),
                 is_position ? "positions count from 0, and " : "");
    for (size_t i = 0; i < count; i++)
        error_format("%s%s%s", clave_last_error(), i ? ", " : "",
                     signature->parameters.items[i].info.declaration);
    return FAIL(CLAVE_ERROR_ARGUMENT, "%s)", clave_last_error());
}

clave_status signature_find(const Signature *signature, const char *parameter, size_t *position)
{
    size_t count = signature->parameters.count;
    for (*position = 0; *position < count; ++*position) {
        if (strcmp(parameter, signature->parameters.items[*position].info.name) == 0 && *parameter)
            return CLAVE_OK;
    }
    bool is_position = *parameter && parameter[strspn(parameter, "0123456789")] == '\0';
    *position = is_position ? strtoul(parameter, NULL, 10) : count;
    return *position < count ? CLAVE_OK : fail_unknown(signature, parameter, is_position);
}

clave_status signature_blame(const Signature *signature, size_t position, clave_status status)
{
    const clave_parameter_info *info = &signature->parameters.items[position].info;
    return FAIL(status, "argument '%s' of %s (%s): %s", info->name, signature->name,
                info->declaration, clave_last_error());
}
