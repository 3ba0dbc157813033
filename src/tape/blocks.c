#include "tape/blocks.h"

#include "core/error.h"
#include "core/integer.h"

#include <stdlib.h>
#include <string.h>

/* ---- Walking --------------------------------------------------------------------------------- */

/* The innermost axis comes first, and those that follow on from each other in all streams are one.
 */
typedef struct Walk {
    size_t rank;
    int64_t lengths[CLAVE_MAX_RANK], strides[CLAVE_MAX_RANK][MAX_STREAMS];
} Walk;

static int64_t stride_from_end(const View *view, size_t place)
{
    size_t axis = view->rank - 1 - place;
    return place < view->rank && view->shape[axis] != 1
               ? view->strides[axis] * type_info[view->type].size
               : 0;
}

static void find_walk(size_t count, const Stream *streams, Walk *walk)
{
    const View *whole = streams[0].view;
    walk->rank = 0;
    for (size_t place = 0; place < whole->rank; place++) {
        int64_t length = whole->shape[whole->rank - 1 - place];
        size_t rank = walk->rank;
        bool follows = rank > 0;
        for (size_t i = 0; length != 1 && i < count; i++) {
            int64_t stride = walk->strides[rank][i] = stride_from_end(streams[i].view, place);
            follows = follows && stride == walk->strides[rank - 1][i] * walk->lengths[rank - 1];
        }
        if (follows)
            walk->lengths[rank - 1] *= length;
        else if (length != 1)
            walk->lengths[walk->rank++] = length;
    }
}

static void visit_axis(const Walk *walk, size_t axis, size_t count, Block *blocks,
                       BlockVisitor visit, void *state)
{
    int64_t length = walk->lengths[axis], step = axis ? 1 : BLOCK_LENGTH;
    Block own[MAX_STREAMS];
    for (int64_t at = 0; at < length; at += step) {
        for (size_t i = 0; i < count; i++)
            own[i] = (Block){blocks[i].first + at * walk->strides[axis][i], walk->strides[0][i],
                             blocks[i].type};
        if (axis)
            visit_axis(walk, axis - 1, count, own, visit, state);
        else
            visit(state, own, min_i64(step, length - at));
    }
}

void blocks_visit(size_t count, const Stream *streams, BlockVisitor visit, void *state)
{
    Block blocks[MAX_STREAMS];
    Walk walk;
    for (size_t i = 0; i < count; i++)
        blocks[i] = (Block){streams[i].first, 0, streams[i].view->type};
    find_walk(count, streams, &walk);
    if (walk.rank)
        visit_axis(&walk, walk.rank - 1, count, blocks, visit, state);
    else
        visit(state, blocks, 1);
}

/* ---- Converting ------------------------------------------------------------------------------ */

static bool is_storage_type(clave_type type)
{
    return type_info[type].computes_as != type;
}

bool blocks_can_convert(clave_type from, clave_type to)
{
    return from == to || (!is_storage_type(from) && !is_storage_type(to) &&
                          !(type_is_complex(from) && to == CLAVE_BOOL));
}

#define EACH(statement)                                                                            \
    for (int64_t i = 0; i < length; i++)                                                           \
        statement;                                                                                 \
    break
#define AT(Type, block) (*(Type *)((block).first + i * (block).stride))
#define BY_SIZE(type, loop)                                                                        \
    switch (type_info[type].size) {                                                                \
    case 1:                                                                                        \
        loop(1);                                                                                   \
    case 2:                                                                                        \
        loop(2);                                                                                   \
    case 4:                                                                                        \
        loop(4);                                                                                   \
    case 8:                                                                                        \
        loop(8);                                                                                   \
    default:                                                                                       \
        loop(16);                                                                                  \
    }

static void move(Block from, Block to, int64_t length)
{
    int64_t size = type_info[to.type].size;
    if (from.stride == size && to.stride == size) {
        memcpy(to.first, from.first, (size_t)(size * length));
        return;
    }
#define MOVE(bytes) EACH(memcpy(&AT(char, to), &AT(char, from), bytes))
    BY_SIZE(to.type, MOVE)
}

/* Returns the type that it has chosen, which keeps every value. */
static clave_type widen(Block from, int64_t length, BlockRoom *room)
{
    switch (from.type) {
    case CLAVE_BOOL:
        EACH(room->i64[i] = AT(uint8_t, from) != 0);
    case CLAVE_I8:
        EACH(room->i64[i] = (int64_t)AT(int8_t, from));
    case CLAVE_I16:
        EACH(room->i64[i] = AT(int16_t, from));
    case CLAVE_I32:
        EACH(room->i64[i] = AT(int32_t, from));
    case CLAVE_U8:
        EACH(room->i64[i] = AT(uint8_t, from));
    case CLAVE_U16:
        EACH(room->i64[i] = AT(uint16_t, from));
    case CLAVE_U32:
        EACH(room->i64[i] = AT(uint32_t, from));
    case CLAVE_F32:
        EACH(room->f64[i] = AT(float, from));
    default:
        EACH(memcpy(&room->u64[i], &AT(char, from), 8));
    }
    return type_is_float(from.type) ? CLAVE_F64 : from.type == CLAVE_U64 ? CLAVE_U64 : CLAVE_I64;
}

static uint64_t saturated(double value, bool is_unsigned)
{
    if (value != value)
        return 0;
    if (is_unsigned)
        return value <= 0 ? 0 : value >= 0x1p64 ? UINT64_MAX : (uint64_t)value;
    return (uint64_t)(value <= -0x1p63 ? INT64_MIN : value >= 0x1p63 ? INT64_MAX : (int64_t)value);
}

static void narrow(BlockRoom *room, clave_type wide, Block to, int64_t length)
{
#define WIDE(Type)                                                                                 \
    (wide == CLAVE_F64   ? (Type)room->f64[i]                                                      \
     : wide == CLAVE_U64 ? (Type)room->u64[i]                                                      \
                         : (Type)room->i64[i])
    for (int64_t i = 0; wide == CLAVE_F64 && type_is_integer(to.type) && i < length; i++)
        room->u64[i] = saturated(room->f64[i], to.type == CLAVE_U64);
    switch (type_is_integer(to.type) ? type_signed_of_size(type_info[to.type].size) : to.type) {
    case CLAVE_BOOL:
        EACH(AT(uint8_t, to) = WIDE(bool));
    case CLAVE_I8:
        EACH(AT(uint8_t, to) = (uint8_t)room->u64[i]);
    case CLAVE_I16:
        EACH(AT(uint16_t, to) = (uint16_t)room->u64[i]);
    case CLAVE_I32:
        EACH(AT(uint32_t, to) = (uint32_t)room->u64[i]);
    case CLAVE_I64:
        EACH(AT(uint64_t, to) = room->u64[i]);
    case CLAVE_F32:
        EACH(AT(float, to) = WIDE(float));
    default:
        EACH(AT(double, to) = WIDE(double));
    }
}

static Block part_of(const Block *block, bool is_imaginary)
{
    static double zero;
    clave_type type = type_of_parts(block->type);
    if (is_imaginary && type == block->type)
        return (Block){(char *)&zero, 0, CLAVE_F64};
    return (Block){block->first + is_imaginary * type_info[type].size, block->stride, type};
}

void block_convert(const Block *from, const Block *to, int64_t length)
{
    if (from->type == to->type) {
        move(*from, *to, length);
        return;
    }
    BlockRoom room;
    for (int part = 0; part <= type_is_complex(to->type); part++)
        narrow(&room, widen(part_of(from, part), length, &room), part_of(to, part), length);
}

const void *block_gather(const Block *block, clave_type type, int64_t length, BlockRoom *room)
{
    int64_t size = type_info[type].size;
    if (block->type == type && (block->stride == size || length == 1))
        return block->first;
    if (block->type == type && !block->stride && size == 8) {
        uint64_t bits;
        memcpy(&bits, block->first, 8);
        for (int64_t i = 0; i < length; i++)
            room->u64[i] = bits;
    } else if (block->type == type ? size == 8 : type == CLAVE_I64 && block->type < CLAVE_U64) {
        widen(*block, length, room);
    } else {
        block_convert(block, &(Block){(char *)room, size, type}, length);
    }
    return room;
}

static void copy_block(void *state, const Block *blocks, int64_t length)
{
    (void)state;
    block_convert(&blocks[1], &blocks[0], length);
}

void blocks_copy(Stream to, Stream from)
{
    blocks_visit(2, (Stream[]){to, from}, copy_block, NULL);
}

/* Every element is written, and only those that are selected are then passed. So nothing branches.
 */
static void select_block(void *state, const Block *blocks, int64_t length)
{
    Block *to = state, from = blocks[0], mask = blocks[1];
    BlockRoom room;
    char *next = (char *)&room;
#define SELECT(bytes)                                                                              \
    EACH((memcpy(next, &AT(char, from), bytes), next += AT(uint8_t, mask) ? (bytes) : 0))
    BY_SIZE(from.type, SELECT)
    memcpy(to->first, &room, (size_t)(next - (char *)&room));
    to->first += next - (char *)&room;
}

void blocks_select(Stream to, Stream from, Stream mask)
{
    blocks_visit(2, (Stream[]){from, mask}, select_block, &(Block){to.first});
}

static void find_span(Stream stream, const char **low, const char **high)
{
    const View *view = stream.view;
    int64_t size = type_info[view->type].size;
    *low = stream.first;
    *high = stream.first + size;
    for (size_t axis = 0; axis < view->rank; axis++)
        *(view->strides[axis] < 0 ? low : high) +=
            (view->shape[axis] - 1) * view->strides[axis] * size;
}

clave_status blocks_assign(Stream to, Stream from)
{
    size_t size = (size_t)type_info[to.view->type].size;
    if (!to.view->rank) {
        memmove(to.first, from.first, size);
        return CLAVE_OK;
    }
    const char *to_low, *to_high, *from_low, *from_high;
    find_span(to, &to_low, &to_high);
    find_span(from, &from_low, &from_high);
    if ((uintptr_t)to_low >= (uintptr_t)from_high || (uintptr_t)from_low >= (uintptr_t)to_high) {
        blocks_copy(to, from);
        return CLAVE_OK;
    }
    Shape shape = view_shape(from.view);
    View whole;
    view_make_whole(&whole, from.view->type, &shape);
    Stream draft = {malloc((size_t)view_size(&whole) * size), &whole};
    if (!draft.first)
        return FAIL_NO_MEMORY();
    blocks_copy(draft, from);
    blocks_copy(to, draft);
    free(draft.first);
    return CLAVE_OK;
}
