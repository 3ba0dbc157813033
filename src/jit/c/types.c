#include "core/error.h"
#include "core/integer.h"
#include "jit/c/compiler.h"

#include <string.h>

const Type void_type = {TYPE_VOID, .bytes = 1, .alignment = 1};
static const Type any_type = {TYPE_ANY};
static const Type half_type = {TYPE_HALF, .bytes = 2, .alignment = 2};
static const Type bool_type = {TYPE_NUMBER, {I8, 1},        .is_bool = true, .count = 1,
                               .bytes = 1,  .alignment = 1, .leaf_count = 1};

const Type *number_type(const Compiler *c, Lane lane, bool is_signed, size_t count)
{
    Form form = form_of(lane, count == 3 ? 4 : count);
    size_t bytes = form_bytes(form);
    if (count > WIDEST_VECTOR || bytes > WIDEST_VECTOR)
        reject(c, "too wide a vector");
    is_signed |= lane >= F32;
    Type **type = &c->unit->numbers[lane][is_signed][count];
    if (!*type) {
        *type = ARENA_NEW(c->unit->arena, Type, 1);
        **type =
            (Type){TYPE_NUMBER,        form,           is_signed, .count = count, .bytes = bytes,
                   .alignment = bytes, .leaf_count = 1};
    }
    return *type;
}

const Type *int_type(const Compiler *c)
{
    return number_type(c, I32, true, 1);
}

const Type *size_type(const Compiler *c)
{
    return number_type(c, I64, false, 1);
}

const Type *with_lanes(const Compiler *c, const Type *number, size_t count)
{
    return number_type(c, number->form.lane, number->is_signed, count);
}

const Type *pointer_to(const Compiler *c, const Type *target)
{
    Type *type = ARENA_NEW(c->arena, Type, 1);
    *type = *size_type(c);
    type->kind = TYPE_POINTER;
    type->element = target;
    return type;
}

const Type *array_of(const Compiler *c, const Type *element, size_t count)
{
    Type *type = ARENA_NEW(c->arena, Type, 1);
    *type = (Type){TYPE_ARRAY,
                   .count = count,
                   .bytes = count * element->bytes,
                   .alignment = element->alignment,
                   .leaf_count = count * element->leaf_count,
                   .element = element};
    return type;
}

/* A union's leaves are those of its largest member, and of the one with fewest among such. */
void add_member(const Compiler *c, Type *record, Member member, size_t alignment)
{
    const Type *type = member.type, *chosen = record->element;
    if (!record->is_union) {
        const Member *last =
            record->members.count ? &record->members.items[record->members.count - 1] : NULL;
        size_t end = last ? last->offset + last->type->bytes : 0;
        member.offset = (size_t)round_up((int64_t)end, (int64_t)alignment);
        record->leaf_count += type->leaf_count;
    } else if (!chosen || type->bytes > chosen->bytes ||
               (type->bytes == chosen->bytes && type->leaf_count < chosen->leaf_count)) {
        record->element = type;
        record->leaf_count = type->leaf_count;
    }
    record->alignment = alignment > record->alignment ? alignment : record->alignment;
    int64_t bytes = max_i64((int64_t)record->bytes, (int64_t)(member.offset + type->bytes));
    record->bytes = (size_t)round_up(bytes, (int64_t)record->alignment);
    LIST_PUSH(c->arena, record->members, member);
}

static Leaf *list_leaves(const Type *type, size_t offset, Leaf *next)
{
    if (type->is_union)
        return list_leaves(type->element, offset, next);
    if (type->form.count)
        *next++ = (Leaf){type->form, offset};
    for (size_t i = 0; type->kind == TYPE_ARRAY && i < type->count; i++)
        next = list_leaves(type->element, offset + i * type->element->bytes, next);
    for (size_t i = 0; i < type->members.count; i++)
        next =
            list_leaves(type->members.items[i].type, offset + type->members.items[i].offset, next);
    return next;
}

Leaf *leaves_of(const Compiler *c, const Type *type)
{
    Leaf *leaves = ARENA_NEW(c->arena, Leaf, type->leaf_count);
    list_leaves(type, 0, leaves);
    return leaves;
}

static bool is_spelled(const char *text, size_t length, const char *spelling)
{
    return strlen(spelling) == length && memcmp(text, spelling, length) == 0;
}

const Type *type_spelled(const Compiler *c, const char *text, size_t length)
{
    static const char *const lanes[] = {"char", "short", "int", "long", "float", "double"};
    static const char *const counts[] = {
        "", [2] = "2", "3", "4", [8] = "8", [16] = "16", [64] = "64"};
    static const struct {
        const char *spelling;
        const Type *type;
    } others[] = {
        {"void", &void_type}, {"auto", &any_type}, {"half", &half_type}, {"bool", &bool_type}};
    for (size_t i = 0; i < COUNT_OF(others); i++) {
        if (is_spelled(text, length, others[i].spelling))
            return others[i].type;
    }
    size_t sign = *text == 'u', letters = strspn(text, "abcdefghijklmnopqrstuvwxyz");
    for (size_t lane = 0; letters <= length && lane < COUNT_OF(lanes); lane++) {
        if (!is_spelled(text + sign, letters - sign, lanes[lane]))
            continue;
        for (size_t count = 0; count < COUNT_OF(counts); count++) {
            if (counts[count] && is_spelled(text + letters, length - letters, counts[count]))
                return number_type(c, (Lane)lane, !sign, count ? count : 1);
        }
    }
    return NULL;
}

Member find_member(const Type *record, const Name *name)
{
    Member found = {0};
    for (size_t i = 0; i < record->members.count && !found.type; i++) {
        Member member = record->members.items[i];
        if (member.name == name)
            return member;
        if (!member.name) {
            found = find_member(member.type, name);
            found.offset += member.offset;
        }
    }
    return found;
}
