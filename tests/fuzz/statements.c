/* Makes a program of assignments, loops and branches from the bytes, runs it on the host, and
 * expects what plain C gives. One request for memory may fail in its first run.
 *
 * Each function here both spells its part and works it out. The bytes are gone through once for the
 * text, and then again, and a loop's as often as it has rounds, for the values. */
#include "harness.h"

#include <stdarg.h>
#include <string.h>

/* The longest is written in place. */
enum { ARRAYS = 3, SCALARS = 2, LONGEST = 4100, DEEPEST_BLOCK = 3, DEEPEST_TERM = 3 };

/* So many of the choices of a vector are just a name. */
enum { NAMED = 2 * ARRAYS };

typedef uint64_t Word; /* which wraps round, as i64 does */
typedef struct Vector {
    Word at[LONGEST];
} Vector;

typedef struct Machine {
    Choices choices;
    char text[1 << 16];
    bool is_spelling, is_skipping;
    size_t length, depth;
    Vector arrays[ARRAYS];
    Word scalars[SCALARS], counters[DEEPEST_BLOCK];
} Machine;

static Machine m;

#define IN_CHUNKS "whole_bytes=0 piece_bytes=100000"
#define EACH(i) for (size_t i = 0; i < m.length; i++)

PRINTF_LIKE(1) static void spell(const char *format, ...)
{
    size_t used = m.is_spelling ? strlen(m.text) : sizeof m.text;
    va_list values;
    va_start(values, format);
    vsnprintf(m.text + used, sizeof m.text - used, format, values);
    va_end(values);
}

static size_t pick(size_t count)
{
    return choose(&m.choices, count);
}

static bool is_above(Word a, Word b)
{
    return (int64_t)a > (int64_t)b;
}

static int compare(const void *a, const void *b)
{
    return is_above(*(const Word *)a, *(const Word *)b) -
           is_above(*(const Word *)b, *(const Word *)a);
}

static size_t wrapped(Word word, size_t count)
{
    return (size_t)((int64_t)word % (int64_t)count + (int64_t)count) % count;
}

/* ---- Expressions ----------------------------------------------------------------------------- */

static Word scalar(int depth, const char *before, const char *after);
static void vector(int depth, const char *before, Vector *out, const char *after);

static size_t scalar_below(int depth, size_t count)
{
    size_t value = wrapped(scalar(depth, "(", ")"), count);
    spell(" %% %zu", count);
    return value;
}

static Word scalar_of_vector(int depth, size_t kind)
{
    static const char *const forms[][2] = {
        {"(", ")["}, {"sum(", ")"}, {"max(", ")"}, {"len(a[(", ") > 2])"}};
    Vector v = {0};
    vector(depth, forms[kind][0], &v, forms[kind][1]);
    Word value = kind == 0 ? v.at[scalar_below(depth, m.length)] : kind == 2 ? v.at[0] : 0;
    spell(kind == 0 ? "]" : "%s", "");
    EACH(i)
    value = kind == 1                               ? value + v.at[i]
            : kind == 2 && is_above(v.at[i], value) ? v.at[i]
                                                    : value + (kind == 3 && is_above(v.at[i], 2));
    return value;
}

static Word scalar(int depth, const char *before, const char *after)
{
    size_t kind = pick(depth < DEEPEST_TERM ? 8 : 3), which = pick(6);
    Word value = which;
    spell("%s", before);
    if (kind == 0 || (kind == 2 && !m.depth)) {
        spell("%zu", which);
    } else if (kind == 1) {
        spell("%c", "st"[which % SCALARS]);
        value = m.scalars[which % SCALARS];
    } else if (kind == 2) {
        spell("i%zu", which % m.depth);
        value = m.counters[which % m.depth];
    } else if (kind == 3) {
        value = scalar(depth + 1, "(", " - ");
        value -= scalar(depth + 1, "", ")");
    } else {
        value = scalar_of_vector(depth + 1, kind - 4);
    }
    spell("%s", after);
    return value;
}

static void transform(int depth, size_t kind, Vector *out)
{
    static const char *const forms[][2] = {
        {"roll(", ", 1)"}, {"roll(", ", -2)"}, {"(", ")[::-1]"}, {"cumsum(", ")"}, {"sort(", ")"}};
    Vector v = {0};
    vector(depth, forms[kind][0], &v, forms[kind][1]);
    size_t n = m.length;
    EACH(i)
    out->at[i] = kind == 0   ? v.at[(i + n - 1) % n]
                 : kind == 1 ? v.at[(i + 2) % n]
                 : kind == 2 ? v.at[n - 1 - i]
                             : v.at[i] + (kind == 3 && i ? out->at[i - 1] : 0);
    if (kind == 4)
        qsort(out->at, n, sizeof(Word), compare);
}

static void combine(int depth, size_t kind, Vector *out)
{
    Vector left = {0}, right = {0};
    vector(depth, kind == 2 ? "where(" : "(", &left,
           (const char *[]){" + ", " * ", " > ", ")[("}[kind]);
    if (kind == 1) {
        Word factor = scalar(depth, "", ")");
        EACH(i) out->at[i] = left.at[i] * factor;
        return;
    }
    vector(depth, "", &right, (const char *[]){")", "", ", a, ", ") % len(a)]"}[kind]);
    Word otherwise = kind == 2 ? scalar(depth, "", ")") : 0;
    EACH(i)
    out->at[i] = kind == 0                           ? left.at[i] + right.at[i]
                 : kind == 3                         ? left.at[wrapped(right.at[i], m.length)]
                 : is_above(left.at[i], right.at[i]) ? m.arrays[0].at[i]
                                                     : otherwise;
}

static void vector(int depth, const char *before, Vector *out, const char *after)
{
    size_t kind = pick(depth < DEEPEST_TERM ? NAMED + 9 : ARRAYS);
    spell("%s", before);
    if (kind < NAMED) {
        spell("%c", "abc"[kind % ARRAYS]);
        memcpy(out->at, m.arrays[kind % ARRAYS].at, m.length * sizeof(Word));
    } else if (kind < NAMED + 4) {
        combine(depth + 1, kind - NAMED, out);
    } else {
        transform(depth + 1, kind - NAMED - 4, out);
    }
    spell("%s", after);
}

/* ---- Assignments, each of which changes a copy of its array ---------------------------------- */

static void assign_whole(Vector *target)
{
    bool adds = pick(2);
    Vector v = {0};
    vector(0, adds ? " += " : " = ", &v, "");
    EACH(i) target->at[i] = v.at[i] + (adds ? target->at[i] : 0);
}

static void assign_element(Vector *target)
{
    spell("[");
    size_t place = scalar_below(1, m.length);
    target->at[place] = scalar(0, "] = ", "");
}

/* Both its ends are spelt from the same bytes. */
static size_t slice(size_t count)
{
    Choices start = m.choices;
    spell("[");
    scalar_below(2, 3);
    spell(":");
    m.choices = start;
    size_t first = scalar_below(2, 3);
    spell(" + %zu]", count);
    return first;
}

static void assign_slice(Vector *target)
{
    size_t count = pick(2) ? m.length - 2 : 3, to = slice(count);
    Vector v = {0};
    vector(1, " = (", &v, ")");
    memcpy(target->at + to, v.at + slice(count), count * sizeof(Word));
}

static void assign_by_mask(Vector *target)
{
    Vector v = {0};
    vector(1, "[", &v, " > 2] = ");
    Word value = scalar(1, "", "");
    EACH(i) target->at[i] = is_above(v.at[i], 2) ? value : target->at[i];
}

static void assign_by_indices(Vector *target)
{
    Vector places = {0}, values = {0};
    vector(1, "[(", &places, ")[:4] % len(a)]");
    vector(1, " = (", &values, ")[:4]");
    for (size_t i = 0; i < 4; i++)
        target->at[wrapped(places.at[i], m.length)] = values.at[i];
}

static void assignment(void)
{
    static void (*const forms[])(Vector *) = {assign_whole, assign_element, assign_slice,
                                              assign_by_mask, assign_by_indices};
    size_t name = pick(ARRAYS + SCALARS);
    spell("%c", "abcst"[name]);
    if (name >= ARRAYS) {
        spell(" = ");
        Word value = scalar_below(0, 7);
        if (!m.is_skipping)
            m.scalars[name - ARRAYS] = value;
        return;
    }
    Vector target = m.arrays[name];
    CHOOSE_FROM(&m.choices, forms)(&target);
    if (!m.is_skipping)
        m.arrays[name] = target;
}

/* ---- Statements ------------------------------------------------------------------------------ */

static void statement(void);

/* Every block has a counter, so that its depth says which can be read. */
static void block(bool is_run, Word counter, const char *opening, const char *closing)
{
    bool was_skipping = m.is_skipping;
    m.is_skipping |= !is_run;
    spell(opening, m.depth);
    m.counters[m.depth++] = counter;
    for (size_t count = 1 + pick(3); count--;)
        statement();
    spell(closing, --m.depth);
    m.is_skipping = was_skipping;
}

static bool condition(void)
{
    Word left = scalar(1, "(", " > ");
    return is_above(left, scalar(1, "", ")"));
}

static void counted_loop(bool has_counter)
{
    spell(has_counter ? "for i%zu in range(" : "repeat ", m.depth);
    size_t rounds = has_counter ? scalar_below(1, 5) : pick(12);
    spell(has_counter ? ")" : "%zu", rounds);
    Choices body = m.choices;
    for (Word round = 0; round == 0 || (round < rounds && !m.is_skipping); round++) {
        m.choices = body;
        block(round < rounds, has_counter ? round : 1, has_counter ? " { " : " { i%zu = 1; ", "}");
    }
}

static void while_loop(void)
{
    spell("i%zu = 0; while (i%zu < 5) & ", m.depth, m.depth);
    Choices start = m.choices;
    bool goes_on = true;
    for (Word round = 0; goes_on; round++) {
        m.choices = start;
        goes_on = condition() && round < 5 && !m.is_skipping;
        block(goes_on, round, " { ", "i%zu += 1 }");
    }
}

static void branch(void)
{
    spell("i%zu = 2; if ", m.depth);
    bool holds = condition();
    block(holds, 2, " { ", "}");
    if (pick(2))
        block(!holds, 2, " else { ", "}");
}

static void statement(void)
{
    size_t kind = pick(m.depth < DEEPEST_BLOCK ? 10 : 6);
    if (kind < 5) {
        assignment();
    } else if (kind == 5) {
        spell("a, b = b, a");
        Vector old = m.arrays[0];
        m.arrays[0] = m.arrays[!m.is_skipping];
        m.arrays[!m.is_skipping] = old;
    } else if (kind < 8) {
        counted_loop(kind == 7);
    } else {
        (kind == 8 ? while_loop : branch)();
    }
    spell("; ");
}

/* ---- Running --------------------------------------------------------------------------------- */

static Word first_value(size_t array, size_t i)
{
    return (i * i + 3 * array * i + array) % 9 - 2;
}

static void go_through(Choices choices, bool is_spelling)
{
    m.choices = choices;
    m.is_spelling = m.is_skipping = is_spelling;
    for (size_t array = 0; array < ARRAYS; array++)
        EACH(i) m.arrays[array].at[i] = first_value(array, i);
    m.scalars[0] = 1;
    m.scalars[1] = 4;
    spell("s = 1; t = 4; ");
    for (int count = 0; count < 4 && m.choices.left; count++)
        statement();
    spell("a, b, c, i64(s), i64(t)");
}

static void expect(clave_array *array, const Word *expected, size_t count)
{
    static Vector found;
    SUCCEED(clave_array_read(array, found.at, count * sizeof(Word)));
    ENSURE(!memcmp(found.at, expected, count * sizeof(Word)));
}

static void run_and_compare(clave_formula *formula, size_t refused_request)
{
    clave_array *results[ARRAYS + SCALARS];
    scarcity_plan(refused_request);
    scarcity_begin();
    clave_status status = clave_formula_run(formula, COUNT_OF(results), results);
    if (scarcity_end() && status == CLAVE_ERROR_MEMORY)
        return;
    SUCCEED(status);
    for (size_t i = 0; i < COUNT_OF(results); i++) {
        expect(results[i], i < ARRAYS ? m.arrays[i].at : &m.scalars[i - ARRAYS],
               i < ARRAYS ? m.length : 1);
        clave_array_release(results[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    static const size_t lengths[] = {7, 40, LONGEST};
    static Vector given[ARRAYS];
    Choices choices = {bytes, size};
    m.length = CHOOSE_FROM(&choices, lengths);
    size_t refused_request = choose(&choices, 256);
    *m.text = '\0';
    go_through(choices, true);
    memcpy(given, m.arrays, sizeof given);
    go_through(choices, false);
    SHOW("%zu elements: %s\n", m.length, m.text);

    clave_context *context = open_host(m.length == LONGEST && size % 4 == 0 ? IN_CHUNKS : "");
    clave_formula *formula;
    clave_array *inputs[ARRAYS];
    SUCCEED(clave_formula_create(context, m.text, NULL, &formula));
    for (size_t i = 0; i < ARRAYS; i++) {
        SUCCEED(clave_array_create(context, CLAVE_I64, 1, &(int64_t){(int64_t)m.length},
                                   given[i].at, &inputs[i]));
        SUCCEED(clave_formula_set_array(formula, (char[]){"abc"[i], 0}, inputs[i]));
    }
    run_and_compare(formula, refused_request);
    run_and_compare(formula, 0);
    for (size_t i = 0; i < ARRAYS; i++) {
        expect(inputs[i], given[i].at, m.length);
        clave_array_release(inputs[i]);
    }
    clave_formula_release(formula);
    clave_context_release(context);
    return 0;
}
