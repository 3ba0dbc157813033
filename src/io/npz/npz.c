#include "io/npz/npz.h"

#include "core/system.h"
#include "core/text.h"
#include "io/npy/npy.h"
#include "io/npz/libzip.h"

#include <clave/unstable/core.h>
#include <stdlib.h>
#include <string.h>

#define SUFFIX ".npy"

enum { COPIED_AT_ONCE = 1 << 20 };

/* The archive takes over the source, even on failure. The error continues a sentence. */
static Zip *open_archive(ZipSource *source, int flags)
{
    ZipError error = {0};
    Zip *zip = source ? libzip.open_from_source(source, flags, &error) : NULL;
    if (!zip) {
        error_format("%s", source ? libzip.error_strerror(&error) : "out of memory");
        libzip.source_free(source);
    }
    libzip.error_fini(&error);
    return zip;
}

/* ---- Reading --------------------------------------------------------------------------------- */

typedef struct Archive {
    ColumnFile file;
    Zip *zip;
    LIST(ZipStat) members; /* one for each name */
} Archive;

static void list_members(void *state)
{
    Archive *archive = state;
    ColumnFile *file = &archive->file;
    archive->zip = open_archive(
        libzip.source_buffer_create(file->contents.bytes, file->contents.size, 0, NULL),
        ZIP_RDONLY);
    if (!archive->zip || file->contents.size == 0)
        arena_abandon(&file->arena,
                      FAIL(CLAVE_ERROR_FILE, "'%s' is a damaged .npz file, or none: %s", file->name,
                           archive->zip ? "it is empty" : clave_last_error()));
    for (int64_t i = 0, count = libzip.get_num_entries(archive->zip, 0); i < count; i++) {
        ZipStat member;
        size_t length =
            libzip.stat_index(archive->zip, (uint64_t)i, 0, &member) == 0 ? strlen(member.name) : 0;
        if (length <= strlen(SUFFIX) || strcmp(member.name + length - strlen(SUFFIX), SUFFIX) != 0)
            continue;
        const char *name = arena_string(&file->arena, member.name, length - strlen(SUFFIX));
        LIST_PUSH(&file->arena, file->names, name);
        LIST_PUSH(&file->arena, archive->members, member);
    }
    if (file->names.count == 0)
        arena_abandon(
            &file->arena,
            FAIL(CLAVE_ERROR_FILE, "'%s' holds no arrays; write one with numpy.savez", file->name));
}

/* The checksum is compared only by a read that meets the end, so there is room for a byte more. */
static clave_status expand(Archive *archive, const ZipStat *member, const char *name, char *bytes)
{
    ZipFile *stream = libzip.fopen_index(archive->zip, member->index, 0);
    if (!stream)
        return FAIL(CLAVE_ERROR_FILE, "'%s' cannot be read: %s", name,
                    libzip.strerror(archive->zip));
    uint64_t size = 0;
    int64_t got;
    while ((got = libzip.fread(stream, bytes + size, member->size + 1 - size)) > 0)
        size += (uint64_t)got;
    clave_status status = got == 0 && size == member->size
                              ? CLAVE_OK
                              : FAIL(CLAVE_ERROR_FILE, "'%s' is damaged: %s", name,
                                     got ? libzip.file_strerror(stream)
                                         : "it is not of the size that the archive gives");
    libzip.fclose(stream);
    return status;
}

static clave_status load_member(ColumnFile *file, clave_context *context, size_t column,
                                clave_array **out)
{
    Archive *archive = (Archive *)file;
    const ZipStat *member = &archive->members.items[column];
    const char *name = text_format(&file->arena, "%s:%s", file->name, file->names.items[column]);
    TRY(column_file_check_room(file, column, (double)member->size));
    FileContents contents = {member->size < SIZE_MAX ? malloc((size_t)member->size + 1) : NULL,
                             (size_t)member->size};
    if (!contents.bytes)
        return FAIL_NO_MEMORY();
    system_prefer_huge_pages(contents.bytes, contents.size);
    clave_status status = expand(archive, member, name, contents.bytes);
    if (status == CLAVE_OK)
        return npy_read(context, name, contents, out);
    file_unload(&contents);
    return status;
}

static void close_archive(ColumnFile *file)
{
    if (((Archive *)file)->zip)
        libzip.discard(((Archive *)file)->zip);
}

/* ---- Writing --------------------------------------------------------------------------------- */

/* libzip goes back to each header, which a draft cannot, so the archive is made in memory. */
typedef struct Packing {
    Arena arena;
    Draft *draft;
    Results results;
    ZipSource *memory;
    Zip *zip;
} Packing;

static clave_status fail_to_pack(const Packing *packing)
{
    return FAIL(CLAVE_ERROR_FILE, "cannot write '%s': %s", draft_name(packing->draft),
                packing->zip ? libzip.strerror(packing->zip) : clave_last_error());
}

/* The second part may be empty. */
static clave_status format_member(Packing *packing, clave_array *array, ZipFragment parts[2])
{
    if (clave_array_words(array, NULL)) {
        Bytes whole = {0};
        TRY(npy_format_strings(&packing->arena, packing->draft, array, &whole));
        parts[0] = (ZipFragment){whole.first, whole.length};
        return CLAVE_OK;
    }
    char *header = ARENA_NEW(&packing->arena, char, NPY_PLAIN_HEADER_CAPACITY);
    size_t header_size = 0;
    const void *elements;
    TRY(npy_format_header(packing->draft, array, header, &header_size));
    TRY(clave_array_map(array, &elements));
    parts[0] = (ZipFragment){header, header_size};
    parts[1] = (ZipFragment){elements, (uint64_t)clave_array_size(array) *
                                           clave_type_size(clave_array_type(array))};
    return CLAVE_OK;
}

static clave_status add_member(Packing *packing, const char *name, clave_array *array)
{
    ZipFragment parts[2] = {0};
    TRY(format_member(packing, array, parts));
    name = text_format(&packing->arena, "%s" SUFFIX, name);
    ZipSource *source =
        libzip.source_buffer_fragment(packing->zip, parts, parts[1].length ? 2 : 1, 0);
    int64_t index = source ? libzip.file_add(packing->zip, name, source, ZIP_FL_ENC_UTF_8) : -1;
    if (index >= 0 &&
        libzip.set_file_compression(packing->zip, (uint64_t)index, ZIP_CM_STORE, 0) == 0)
        return CLAVE_OK;
    if (index < 0)
        libzip.source_free(source);
    return FAIL(CLAVE_ERROR_FILE, "cannot write '%s' in '%s': %s", name, draft_name(packing->draft),
                libzip.strerror(packing->zip));
}

static clave_status pack(Packing *packing)
{
    packing->memory = libzip.source_buffer_create(NULL, 0, 0, NULL);
    if (packing->memory)
        libzip.source_keep(packing->memory);
    packing->zip = open_archive(packing->memory, ZIP_TRUNCATE);
    if (!packing->zip)
        return fail_to_pack(packing);
    for (size_t i = 0; i < packing->results.count; i++)
        TRY(add_member(packing, packing->results.names[i], packing->results.arrays[i]));
    if (libzip.close(packing->zip) != 0)
        return fail_to_pack(packing);
    packing->zip = NULL;
    char *bytes = ARENA_NEW(&packing->arena, char, COPIED_AT_ONCE);
    int64_t got = libzip.source_open(packing->memory);
    while (got >= 0 && (got = libzip.source_read(packing->memory, bytes, COPIED_AT_ONCE)) > 0)
        TRY(draft_write(packing->draft, bytes, (size_t)got));
    return got == 0 ? CLAVE_OK : FAIL_NO_MEMORY();
}

static void pack_in_arena(void *packing)
{
    arena_abandon(&((Packing *)packing)->arena, pack(packing));
}

static clave_status write_archive(Draft *draft, Results results)
{
    Packing packing = {.draft = draft, results};
    clave_status status = arena_attempt(&packing.arena, pack_in_arena, &packing);
    if (packing.zip)
        libzip.discard(packing.zip);
    libzip.source_free(packing.memory);
    arena_free(&packing.arena);
    return status;
}

const ColumnFormat npz_format = {sizeof(Archive), libzip_find,   list_members,
                                 load_member,     close_archive, write_archive};
