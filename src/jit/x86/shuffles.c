/* Any choice of lanes from any values: each input's bytes are put in place, and then blended. */
#include "jit/x86/emitter.h"

#include <string.h>

enum {
    VPSHUFB = 0x00 | MAP_0F38 | PREFIX_66,
    VPSHUFD = 0x70 | MAP_0F | PREFIX_66,
    VPERMQ = 0x00 | MAP_0F3A | PREFIX_66 | WIDE,
    VPERMD = 0x36 | MAP_0F38 | PREFIX_66,
    VPERMB = 0x8D | MAP_0F38 | PREFIX_66,
    VPBLENDD = 0x02 | MAP_0F3A | PREFIX_66,
    VPBLENDVB = 0x4C | MAP_0F3A | PREFIX_66,
    VINSERTI128 = 0x38 | MAP_0F3A | PREFIX_66,
    VEXTRACTI128 = 0x39 | MAP_0F3A | PREFIX_66,
    VEXTRACTI32X4 = VEXTRACTI128,
    VINSERTI64X4 = 0x3A | MAP_0F3A | PREFIX_66 | WIDE,
    VEXTRACTI64X4 = 0x3B | MAP_0F3A | PREFIX_66 | WIDE,
    VINSERTPS = 0x21 | MAP_0F3A | PREFIX_66,
    VPUNPCKLQDQ = 0x6C | MAP_0F | PREFIX_66 | WIDE_IN_EVEX,
    VPOR = 0xEB | MAP_0F | PREFIX_66,
    VMOVD_IN = 0x6E | MAP_0F | PREFIX_66,
    KMOVQ_IN = 0x90 | MAP_0F | WIDE,
    UNUSED = 0x80, /* which VPSHUFB makes 0 */
    NONE = -1,
};

/* For each byte of the result, the byte of one input. */
typedef struct Route {
    size_t bytes;
    uint8_t from[64];
} Route;

static Route empty_route(Form form)
{
    Route route = {form_bytes(form)};
    memset(route.from, UNUSED, sizeof route.from);
    return route;
}

static Route route_of(const Value *value, size_t input)
{
    const Pick *picks = value->data;
    size_t size = lane_bytes(value->form.lane);
    Route route = empty_route(value->form);
    for (size_t i = 0; i < route.bytes; i++) {
        if (picks[i / size].input == input)
            route.from[i] = (uint8_t)(picks[i / size].lane * size + i % size);
    }
    return route;
}

static bool is_shifted_by(const Route *route, int distance)
{
    for (int i = 0; i < (int)route->bytes; i++) {
        if (route->from[i] != UNUSED && route->from[i] != i + distance)
            return false;
    }
    return true;
}

/* Whether it moves whole units of this size, and if so which goes to each place. */
static bool moves_units(const Route *route, size_t size, int32_t units[16])
{
    for (size_t i = 0; i < 16; i++)
        units[i] = NONE;
    for (size_t i = 0; i < route->bytes; i++) {
        int32_t unit = route->from[i] / (int32_t)size, *known = &units[i / size];
        if (route->from[i] == UNUSED)
            continue;
        if (route->from[i] % size != i % size || (*known != NONE && *known != unit))
            return false;
        *known = unit;
    }
    return true;
}

/* The immediate that picks among four, the same in each group of four; or NONE. */
static int pattern_of(const int32_t units[16])
{
    int pattern = 0, known = 0;
    for (int i = 0; i < 16; i++) {
        if (units[i] == NONE)
            continue;
        int shift = 2 * (i % 4), field = units[i] % 4 << shift;
        if (units[i] / 4 != i / 4 || ((known >> shift & 1) && (pattern & 3 << shift) != field))
            return NONE;
        pattern |= field;
        known |= 1 << shift;
    }
    return pattern;
}

static int load_constant(Emitter *e, const void *bytes, size_t count)
{
    move_to(e, form_of(I8, count), in_register(V2), code_constant(e->code, bytes, count));
    return V2;
}

/* VPSHUFB stays within each half of a register, so bytes that cross come from a swapped copy. */
static void shuffle_bytes(Emitter *e, const Route *route, int input, int out)
{
    uint8_t picks[2][32];
    bool is_needed[2] = {false};
    memset(picks, UNUSED, sizeof picks);
    for (size_t i = 0; i < route->bytes; i++) {
        bool crosses = route->from[i] / 16 != i / 16;
        if (route->from[i] == UNUSED)
            continue;
        picks[crosses][i] = route->from[i] % 16;
        is_needed[crosses] = true;
    }
    size_t bytes = route->bytes;
    if (is_needed[1]) {
        code_vector(e->code, with_byte(VPERMQ, 0x4E), 32, V2, 0, in_register(input));
        code_vector(e->code, VPSHUFB, bytes, is_needed[0] ? V2 : out, V2,
                    code_constant(e->code, picks[1], bytes));
    }
    if (is_needed[0])
        code_vector(e->code, VPSHUFB, bytes, out, input, code_constant(e->code, picks[0], bytes));
    if (is_needed[0] && is_needed[1])
        code_vector(e->code, VPOR, bytes, out, out, in_register(V2));
}

/* With AVX-512 one instruction does any of it, and can leave the other bytes as they are. */
static void permute_wide(Emitter *e, const Route *route, int input, int out, bool merges)
{
    int32_t words[16];
    bool has_words = moves_units(route, 4, words);
    uint64_t mask = 0;
    for (size_t i = 0; i < route->bytes; i++)
        has_words &= (route->from[i] == UNUSED) == (route->from[i / 4 * 4] == UNUSED);
    for (size_t i = 0; i < route->bytes; i++)
        mask |= (uint64_t)(route->from[i] != UNUSED) << (has_words ? i / 4 : i);
    if (merges)
        code_vector(e->code, KMOVQ_IN, 16, 1, 0, code_constant(e->code, &mask, sizeof mask));
    int picks = load_constant(e, has_words ? (const void *)words : route->from, 64);
    code_vector(e->code, (has_words ? VPERMD : VPERMB) | (merges ? UNDER_MASK : 0), 64, out, picks,
                in_register(input));
}

/* Returns the register that has the bytes in place, which is `out` unless they were already. */
static int permute(Emitter *e, const Route *route, int input, size_t input_bytes, int out)
{
    int32_t words[16], longs[16];
    bool has_words = moves_units(route, 4, words);
    if (is_shifted_by(route, 0))
        return input;
    if (route->bytes <= 32 && is_shifted_by(route, 32))
        code_vector(e->code, with_byte(VEXTRACTI64X4, 1), 64, input, 0, in_register(out));
    else if (has_words && pattern_of(words) != NONE)
        code_vector(e->code, with_byte(VPSHUFD, (unsigned)pattern_of(words)), route->bytes, out, 0,
                    in_register(input));
    else if (route->bytes > 32 || input_bytes > 32)
        permute_wide(e, route, input, out, false);
    else if (is_shifted_by(route, 16))
        code_vector(e->code, with_byte(VEXTRACTI128, 1), 32, input, 0, in_register(out));
    else if (moves_units(route, 8, longs))
        code_vector(e->code, with_byte(VPERMQ, (unsigned)pattern_of(longs)), 32, out, 0,
                    in_register(input));
    else if (has_words)
        code_vector(e->code, VPERMD, 32, out, load_constant(e, words, 32), in_register(input));
    else
        shuffle_bytes(e, route, input, out);
    return out;
}

static void blend(Emitter *e, const Route *route, int so_far, int placed, int out)
{
    uint8_t mask[32] = {0};
    unsigned words = 0;
    bool has_words = true;
    for (size_t i = 0; i < route->bytes; i++) {
        mask[i] = route->from[i] == UNUSED ? 0 : 0xFF;
        words |= (mask[i] & 1U) << i / 4;
        has_words &= mask[i] == mask[i / 4 * 4];
    }
    Encoding encoding =
        has_words ? with_byte(VPBLENDD, words)
                  : with_byte(VPBLENDVB, (unsigned)load_constant(e, mask, route->bytes) << 4);
    code_vector(e->code, encoding, route->bytes, out, so_far, in_register(placed));
}

Encoding broadcast_encoding(size_t lane_bytes)
{
    static const Encoding opcodes[] = {[1] = 0x78, 0x79, [4] = 0x58, [8] = 0x59 | WIDE_IN_EVEX};
    return opcodes[lane_bytes] | MAP_0F38 | PREFIX_66;
}

/* A scalar goes to its register's first lane. */
static int vector_with(Emitter *e, const Value *value, int scratch)
{
    if (is_in_vector_register(value->form))
        return register_with(e, value, scratch);
    code_vector(e->code, VMOVD_IN | WIDE, 16, scratch, 0, operand_with(e, value, RAX));
    return scratch;
}

static int place(Emitter *e, const Value *input, const Route *route, int out)
{
    int source = vector_with(e, input, V1);
    if (input->form.count == 1 && !is_shifted_by(route, 0)) {
        code_vector(e->code, broadcast_encoding(form_bytes(input->form)), route->bytes, out, 0,
                    in_register(source));
        return out;
    }
    return permute(e, route, source, form_bytes(input->form), out);
}

/* The instruction that puts all of an input of 16 or 32 bytes in its place, if it has one; or 0. */
static Encoding insertion_of(const Route *route, size_t bytes)
{
    for (size_t at = bytes; bytes >= 16 && at < route->bytes; at += bytes) {
        if (is_shifted_by(route, -(int)at) && !memchr(route->from + at, UNUSED, bytes))
            return with_byte(bytes == 16 ? VINSERTI128 : VINSERTI64X4, (unsigned)(at / bytes));
    }
    return 0;
}

static int compose_by_blends(Emitter *e, const Value *value, int out)
{
    Route route = route_of(value, 0);
    Route second = route_of(value, 1);
    bool is_two_way =
        value->input_count > 1 &&
        !(is_shifted_by(&route, 0) && insertion_of(&second, form_bytes(value->inputs[1]->form)));
    int so_far = is_two_way ? emit_two_way(e, value, value->input_count > 2 ? V0 : out) : NONE;
    size_t done = so_far == NONE ? 1 : 2;
    if (so_far == NONE)
        so_far = place(e, value->inputs[0], &route, value->input_count > 1 ? V0 : out);
    for (size_t i = done; i < value->input_count; i++) {
        const Value *input = value->inputs[i];
        route = route_of(value, i);
        if (so_far == V1 || route.bytes > 32) {
            move_to(e, value->form, in_register(V0), in_register(so_far));
            so_far = V0;
        }
        int next = i + 1 == value->input_count && route.bytes <= 32 ? out : V0;
        Encoding insertion = insertion_of(&route, form_bytes(input->form));
        if (insertion)
            code_vector(e->code, insertion, route.bytes, next, so_far, location_of(e, input));
        else if (route.bytes > 32)
            permute_wide(e, &route, vector_with(e, input, V1), next, true);
        else
            blend(e, &route, so_far, place(e, input, &route, V1), next);
        so_far = next;
    }
    return so_far;
}

static void insert_lane(Emitter *e, const Value *scalar, unsigned lane, int so_far, int out)
{
    static const Encoding inserts[] = {0x20 | MAP_0F3A, 0xC4 | MAP_0F, 0x22 | MAP_0F3A,
                                       0x22 | MAP_0F3A | WIDE};
    Encoding encoding = scalar->form.lane == F64 ? VPUNPCKLQDQ
                        : scalar->form.lane == F32
                            ? with_byte(VINSERTPS, lane << 4)
                            : with_byte(inserts[scalar->form.lane] | PREFIX_66, lane);
    code_vector(e->code, encoding, 16, out, so_far, operand_with(e, scalar, RAX));
}

/* Of as many scalars as there are lanes. */
static int compose_by_inserts(Emitter *e, const Value *value)
{
    size_t bytes = form_bytes(value->form), lanes = 16 / lane_bytes(value->form.lane);
    for (size_t first = 0; first < value->form.count; first += lanes) {
        int out = first ? V1 : V0, so_far = vector_with(e, value->inputs[first], out);
        for (size_t i = 1; i < lanes && i < value->form.count; i++, so_far = out)
            insert_lane(e, value->inputs[first + i], (unsigned)i, so_far, out);
        if (first)
            code_vector(e->code, with_byte(VINSERTI128, (unsigned)(first / lanes)), bytes, V0, V0,
                        in_register(V1));
    }
    return V0;
}

static void extract_integer(Emitter *e, const Value *value)
{
    static const Encoding extracts[] = {0x14, 0x15, 0x16, 0x16 | WIDE};
    const Value *vector = value->inputs[0];
    size_t size = lane_bytes(value->form.lane), at = ((const Pick *)value->data)->lane * size;
    int source = register_with(e, vector, V0), out = register_for(e, value, RAX);
    if (at >= 16) {
        code_vector(e->code, with_byte(VEXTRACTI32X4, (unsigned)at / 16), form_bytes(vector->form),
                    source, 0, in_register(V0));
        source = V0;
    }
    Encoding encoding = extracts[value->form.lane] | MAP_0F3A | PREFIX_66;
    code_vector(e->code, with_byte(encoding, (unsigned)(at % 16 / size)), 16, source, 0,
                in_register(out));
    deliver(e, value, out);
}

void emit_compose(Emitter *e, const Value *value)
{
    if (!is_in_vector_register(value->form)) {
        extract_integer(e, value);
        return;
    }
    bool has_scalars = value->input_count == value->form.count;
    for (size_t i = 0; i < value->input_count; i++)
        has_scalars &= value->inputs[i]->form.count == 1;
    deliver(e, value,
            has_scalars ? compose_by_inserts(e, value)
                        : compose_by_blends(e, value, register_for(e, value, V0)));
}

void emit_narrowing(Emitter *e, const Value *value)
{
    const Value *input = value->inputs[0];
    size_t size = lane_bytes(value->form.lane);
    Route route = empty_route(value->form);
    for (size_t i = 0; i < route.bytes; i++)
        route.from[i] = (uint8_t)(i / size * lane_bytes(input->form.lane) + i % size);
    deliver(e, value, place(e, input, &route, register_for(e, value, V0)));
}
