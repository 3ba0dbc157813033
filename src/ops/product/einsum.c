#include "ops/product/einsum.h"

#include "compiler/ir/builder/arithmetic.h"
#include "core/integer.h"
#include "ops/product/contraction.h"
#include "ops/several.h"

#include <inttypes.h>

#include <string.h>

/* In the order of an implicit result. The axes that ... stands for take the labels that follow. */
static const char letters[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz";
enum { LETTER_COUNT = sizeof letters - 1, DOTS_END = LETTER_COUNT + CLAVE_MAX_RANK };
enum { MAX_FACTORS = 12 };

typedef struct Einsum {
    Builder *builder;
    const Value *subscripts;
    Factor factors[MAX_FACTORS];
    size_t count;
    Labels kept;
    int64_t lengths[MAX_LABELS], uses[MAX_LABELS];
    int64_t dotted; /* the most axes that any ... stands for */
} Einsum;

#define EINSUM_FAIL(einsum, ...) VALUE_FAIL((einsum)->builder, (einsum)->subscripts, __VA_ARGS__)

/* ---- Subscripts ------------------------------------------------------------------------------ */

static int64_t count_letters(const char *term)
{
    int64_t count = 0;
    for (; *term; term++)
        count += strchr(letters, *term) != NULL;
    return count;
}

/* `dotted` is how many axes its ... stands for. */
static Labels read_term(const Einsum *einsum, const char *term, int64_t dotted)
{
    if (count_letters(term) + dotted > CLAVE_MAX_RANK)
        EINSUM_FAIL(einsum, "'%s' is past the limit of %d dimensions", term, CLAVE_MAX_RANK);
    Labels labels = {0};
    const char *dots = strstr(term, "...");
    for (const char *at = term; *at; at += at == dots ? strlen("...") : 1) {
        const char *letter = strchr(letters, *at);
        if (letter)
            labels = labels_append(labels, (int)(letter - letters), 1);
        else if (at == dots)
            labels = labels_append(labels, (int)(DOTS_END - dotted), dotted);
        else if (*at != ' ')
            EINSUM_FAIL(einsum, "'%s' may have only letters and one ..., as in \"...ij,jk->...ik\"",
                        term);
    }
    return labels;
}

static const char *name_of(Arena *arena, int label)
{
    return label < LETTER_COUNT ? text_format(arena, "%c", letters[label]) : "an axis of ...";
}

/* A length of 1 is broadcast, but not along a diagonal. */
static void note_axes(Einsum *einsum, const Factor *factor)
{
    const int64_t *lengths = factor->node->shape.lengths;
    for (int64_t axis = 0; axis < factor->labels.count; axis++) {
        int label = factor->labels.items[axis];
        int64_t *known = &einsum->lengths[label];
        if (einsum->uses[label]++ == 0 || *known == 1)
            *known = lengths[axis];
        int64_t expected = lengths[axis] == 1 ? 1 : *known;
        for (int64_t earlier = 0; earlier < axis && expected == lengths[axis]; earlier++)
            expected = factor->labels.items[earlier] == label ? lengths[earlier] : expected;
        if (lengths[axis] != expected)
            EINSUM_FAIL(einsum, "%s stands for a length of %" PRId64 " and also of %" PRId64,
                        name_of(einsum->builder->arena, label), expected, lengths[axis]);
    }
}

static void add_factor(Einsum *einsum, const char *term, Node *node)
{
    int64_t dotted = node->shape.rank - count_letters(term);
    if (dotted < 0 || (dotted > 0 && !strstr(term, "...")))
        EINSUM_FAIL(einsum, "'%s' needs a letter for each axis of operand %zu, whose shape is %s",
                    term, einsum->count + 1, shape_text(&node->shape).text);
    einsum->dotted = dotted > einsum->dotted ? dotted : einsum->dotted;
    einsum->factors[einsum->count] = (Factor){node, read_term(einsum, term, dotted)};
    note_axes(einsum, &einsum->factors[einsum->count++]);
}

static Labels read_result(const Einsum *einsum, const char *term)
{
    Arena *arena = einsum->builder->arena;
    if (einsum->dotted && !strstr(term, "..."))
        EINSUM_FAIL(einsum, "the result needs a ... for the axes that the operands' stand for");
    Labels labels = read_term(einsum, term, einsum->dotted), earlier = {0};
    for (int64_t axis = 0; axis < labels.count; axis++) {
        int label = labels.items[axis];
        if (!einsum->uses[label])
            EINSUM_FAIL(einsum, "the result has %s, which no operand has", name_of(arena, label));
        if (labels_set(&earlier) >> label & 1)
            EINSUM_FAIL(einsum, "the result has %s twice", name_of(arena, label));
        earlier = labels_append(earlier, label, 1);
    }
    return labels;
}

static const char *implicit_result(const Einsum *einsum)
{
    Text term = {einsum->builder->arena};
    text_add(&term, "...");
    for (int label = 0; label < LETTER_COUNT; label++)
        text_append(&term, &letters[label], einsum->uses[label] == 1);
    return text_string(&term);
}

static void read_subscripts(Einsum *einsum, Node *const *nodes, size_t count)
{
    Arena *arena = einsum->builder->arena;
    const char *text = einsum->subscripts->string, *arrow = strstr(text, "->");
    const char *terms = arena_string(arena, text, arrow ? (size_t)(arrow - text) : strlen(text));
    for (size_t i = 0; i < count; i++) {
        size_t length = strcspn(terms, ",");
        if ((terms[length] == ',') != (i + 1 < count))
            EINSUM_FAIL(einsum, "the subscripts need a term for each operand, and there %s %zu",
                        count == 1 ? "is" : "are", count);
        add_factor(einsum, arena_string(arena, terms, length), nodes[i]);
        terms += length + 1;
    }
    einsum->kept = read_result(einsum, arrow ? arrow + strlen("->") : implicit_result(einsum));
}

/* ---- The order -------------------------------------------------------------------------------
 *
 * Dynamic programming over the subsets of the factors finds the order with the fewest products. */

typedef struct Subset {
    uint64_t labels; /* of its contraction: those that the rest or the result still need */
    double cost;
    size_t first_half;
} Subset;

static uint64_t labels_of(const Einsum *einsum, size_t members)
{
    uint64_t set = 0;
    for (size_t i = 0; i < einsum->count; i++)
        set |= members >> i & 1 ? labels_set(&einsum->factors[i].labels) : 0;
    return set;
}

static double count_points(const Einsum *einsum, uint64_t labels)
{
    double points = 1;
    for (int label = 0; labels; label++, labels >>= 1)
        points *= labels & 1 ? (double)einsum->lengths[label] : 1;
    return points;
}

static const Subset *find_order(const Einsum *einsum)
{
    size_t end = (size_t)1 << einsum->count;
    Subset *subsets = ARENA_NEW(einsum->builder->arena, Subset, end);
    for (size_t members = 1; members < end; members++) {
        Subset *own = &subsets[members];
        own->labels =
            labels_of(einsum, members) & (labels_of(einsum, ~members) | labels_set(&einsum->kept));
        for (size_t half = (members - 1) & members; half > (members ^ half);
             half = (half - 1) & members) {
            const Subset *first = &subsets[members ^ half], *second = &subsets[half];
            double cost =
                first->cost + second->cost + count_points(einsum, first->labels | second->labels);
            if (!own->first_half || cost < own->cost)
                *own = (Subset){own->labels, cost, members ^ half};
        }
    }
    return subsets;
}

/* What both have comes first, as the batched product leaves it. */
static Labels natural_order(const Factor *a, const Factor *b, uint64_t set)
{
    Labels labels = {0};
    const Labels *sources[] = {&a->labels, &a->labels, &b->labels};
    for (size_t round = 0; round < COUNT_OF(sources); round++) {
        for (int64_t axis = 0; axis < sources[round]->count; axis++) {
            int label = sources[round]->items[axis];
            uint64_t wanted = set & ~labels_set(&labels) & (round ? set : labels_set(&b->labels));
            labels = labels_append(labels, label, (int64_t)(wanted >> label & 1));
        }
    }
    return labels;
}

static Factor contract(const Einsum *einsum, const Subset *subsets, size_t members, bool is_all)
{
    const Subset *own = &subsets[members];
    if (!own->first_half)
        return einsum->factors[bits_to_count((int64_t)members)];
    Factor a = contract(einsum, subsets, own->first_half, false);
    Factor b = contract(einsum, subsets, members ^ own->first_half, false);
    Labels kept = is_all ? einsum->kept : natural_order(&a, &b, own->labels);
    return (Factor){contraction(einsum->builder, a, b, kept), kept};
}

Value build_einsum(const Call *call)
{
    Builder *builder = call->builder;
    Einsum einsum = {builder, &call->arguments[0]};
    if (einsum.subscripts->kind != VALUE_STRING)
        EINSUM_FAIL(&einsum, "expected subscripts in quotes, such as \"ij,jk->ik\"");
    size_t count;
    const Value *operands = several_items(&call->arguments[1], &count);
    if (count == 0 || count > MAX_FACTORS)
        BUILDER_FAIL(builder, "einsum takes from 1 to %d operands", MAX_FACTORS);
    Node *nodes[MAX_FACTORS];
    for (size_t i = 0; i < count; i++)
        nodes[i] = value_node(builder, &operands[i]);
    clave_type type = builder_common_type(builder, nodes, count);
    for (size_t i = 0; i < count; i++) {
        if (type != type_info[nodes[i]->type].computes_as || node_is_number(nodes[i]))
            nodes[i] = builder_convert(builder, nodes[i], type);
    }
    read_subscripts(&einsum, nodes, count);
    if (count == 1)
        return value_of(contraction_of_one(builder, einsum.factors[0], einsum.kept));
    return value_of(contract(&einsum, find_order(&einsum), ((size_t)1 << count) - 1, true).node);
}
