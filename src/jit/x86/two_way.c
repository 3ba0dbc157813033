/* The instructions that shuffle two registers at once. */
#include "jit/x86/emitter.h"

#include <string.h>

enum {
    VSHUFPS = 0xC6 | MAP_0F,
    VPALIGNR = 0x0F | MAP_0F3A | PREFIX_66,
    VPERM2I128 = 0x46 | MAP_0F3A | PREFIX_66,
    VPERMQ = 0x00 | MAP_0F3A | PREFIX_66 | WIDE,
    VPERMI2D = 0x76 | MAP_0F38 | PREFIX_66 | ONLY_EVEX,
    VPERMI2B = 0x75 | MAP_0F38 | PREFIX_66 | ONLY_EVEX,
    SECOND = 64, /* is added to the bytes of the second input */
    ANY = 0xFF,
    MIDDLE_SWAPPED = 0xD8,
};

/* For each byte of the result, where it comes from. */
typedef struct Wish {
    size_t bytes;
    uint8_t from[64];
} Wish;

static Wish wish_of(const Value *value, size_t first)
{
    const Pick *picks = value->data;
    size_t size = lane_bytes(value->form.lane);
    Wish wish = {form_bytes(value->form)};
    memset(wish.from, ANY, sizeof wish.from);
    for (size_t i = 0; i < wish.bytes; i++) {
        Pick pick = picks[i / size];
        if (pick.input < 2)
            wish.from[i] =
                (uint8_t)((pick.input == first ? 0 : SECOND) + pick.lane * size + i % size);
    }
    return wish;
}

/* The byte that an instruction puts in a place. Most work within each 16 bytes. */
typedef size_t (*Model)(size_t place, unsigned setting);

static size_t interleaved(size_t place, unsigned setting)
{
    size_t size = (size_t)1 << setting / 2, unit = place % 16 / size;
    return unit % 2 * SECOND + place / 16 * 16 + (size_t)setting % 2 * 8 + unit / 2 * size +
           place % size;
}

static size_t two_words_of_each(size_t place, unsigned setting)
{
    size_t word = place % 16 / 4;
    return word / 2 * SECOND + place / 16 * 16 + (size_t)(setting >> 2 * word & 3) * 4 + place % 4;
}

static size_t slid(size_t place, unsigned setting)
{
    size_t byte = place % 16 + setting;
    return (byte < 16 ? SECOND : 0) + place / 16 * 16 + byte % 16;
}

static size_t halves(size_t place, unsigned setting)
{
    size_t half = setting >> place / 16 * 4 & 3;
    return half / 2 * SECOND + half % 2 * 16 + place % 16;
}

static bool is_met(const Wish *wish, Model model, unsigned setting)
{
    for (size_t i = 0; i < wish->bytes; i++) {
        if (wish->from[i] != ANY && wish->from[i] != model(i, setting))
            return false;
    }
    return true;
}

/* 0 if there is none. */
static Encoding find_instruction(const Wish *wish, bool has_avx512)
{
    static const Encoding unpacks[] = {
        0x60, 0x68, 0x61, 0x69, 0x62, 0x6A, 0x6C | WIDE_IN_EVEX, 0x6D | WIDE_IN_EVEX};
    for (unsigned i = 0; i < 8; i++) {
        if (is_met(wish, interleaved, i))
            return unpacks[i] | MAP_0F | PREFIX_66;
    }
    unsigned words = 0, distance = 0, sides = 0;
    for (size_t i = 0; i < wish->bytes; i++) {
        unsigned from = wish->from[i];
        if (from == ANY)
            continue;
        words |= from % 16 / 4 << i % 16 / 4 * 2;
        distance = (from - (unsigned)i) % 16;
        sides |= (from / SECOND * 2 + from / 16 % 2) << i / 16 % 2 * 4;
    }
    if (is_met(wish, two_words_of_each, words))
        return with_byte(VSHUFPS, words);
    if (is_met(wish, slid, distance))
        return with_byte(VPALIGNR, distance);
    return wish->bytes == 32 && !has_avx512 && is_met(wish, halves, sides)
               ? with_byte(VPERM2I128, sides)
               : 0;
}

static Wish with_middle_swapped(const Wish *wish)
{
    Wish swapped = *wish;
    memcpy(swapped.from + 8, wish->from + 16, 8);
    memcpy(swapped.from + 16, wish->from + 8, 8);
    return swapped;
}

static int permute_both(Emitter *e, const Value *value, size_t bytes, int out)
{
    size_t first = is_register(location_of(e, value->inputs[1]), out);
    Wish wish = wish_of(value, first);
    bool has_words = lane_bytes(value->form.lane) >= 4;
    int32_t words[16];
    for (size_t i = 0; i < 64; i++)
        wish.from[i] = (uint8_t)(wish.from[i] / SECOND * bytes + wish.from[i] % SECOND);
    for (size_t i = 0; i < 16; i++)
        words[i] = wish.from[4 * i] / 4;
    /* One form overwrites the first input, and the other the picks. */
    bool keeps_picks = is_register(location_of(e, value->inputs[first]), out);
    int picks = keeps_picks ? V2 : out;
    move_to(e, form_of(I8, bytes), in_register(picks),
            code_constant(e->code, has_words ? (const void *)words : wish.from, bytes));
    code_vector(e->code, (has_words ? VPERMI2D : VPERMI2B) + (keeps_picks ? 8 : 0), bytes, out,
                keeps_picks ? picks : register_with(e, value->inputs[first], V1),
                location_of(e, value->inputs[!first]));
    return out;
}

int emit_two_way(Emitter *e, const Value *value, int out)
{
    Value *const *inputs = value->inputs;
    if (!is_in_vector_register(inputs[0]->form) || !is_in_vector_register(inputs[1]->form))
        return -1;
    size_t bytes = form_bytes(value->form) < 16 ? 16 : form_bytes(value->form), widest = bytes;
    for (size_t i = 0; i < 2; i++)
        widest = form_bytes(inputs[i]->form) > widest ? form_bytes(inputs[i]->form) : widest;
    size_t tries = bytes == 32 && !has_avx512(e->ssa) ? 4 : 2;
    for (size_t i = 0; widest == bytes && i < tries; i++) {
        Wish wish = wish_of(value, i % 2);
        if (i >= 2)
            wish = with_middle_swapped(&wish);
        Encoding encoding = find_instruction(&wish, has_avx512(e->ssa));
        if (!encoding)
            continue;
        code_vector(e->code, encoding, bytes, out, register_with(e, inputs[i % 2], V1),
                    location_of(e, inputs[1 - i % 2]));
        if (i >= 2)
            code_vector(e->code, with_byte(VPERMQ, MIDDLE_SWAPPED), bytes, out, 0,
                        in_register(out));
        return out;
    }
    return has_avx512(e->ssa) ? permute_both(e, value, widest, out) : -1;
}
