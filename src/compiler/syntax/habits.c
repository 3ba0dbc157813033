#include "compiler/syntax/habits.h"

#include "core/error.h"

#include <string.h>

typedef struct Habit {
    unsigned places;
    const char *words; /* with a space after each */
    const char *remedy;
} Habit;

static const Habit habits[] = {
    {HABIT_KEYWORD, "if ", "to choose between values write where(condition, a, b)"},
    {HABIT_KEYWORD, "else elif ", "else comes after the } of an if"},
    {HABIT_KEYWORD, "for ", "a formula works on whole arrays, so write f(a) for [f(x) for x in a]"},
    {HABIT_KEYWORD, "in ", "to test for membership write isin(a, b)"},
    {HABIT_KEYWORD, "is ", "to compare, write ==, and to find missing values isnan(a)"},
    {HABIT_KEYWORD, "def lambda ", "a function is defined as f(x, y) = x * y"},
    {HABIT_KEYWORD, "import from ", "a formula imports nothing; every function is there already"},
    {HABIT_KEYWORD | HABIT_STATEMENT | HABIT_FUNCTION, "return print ",
     "the formula's last statement gives its results, as in x, y"},
    {HABIT_STATEMENT, "break ", "there is no break, so put the condition in a while"},
    {HABIT_STATEMENT, "continue ", "there is no continue, so put the rest in an if"},
    {HABIT_STATEMENT, "pass ", "to do nothing, write {}"},
    {HABIT_STATEMENT, "add_at ", "write a = add_at(a, indices, v)"},
    {HABIT_NAME, "newaxis ", "write None, as in a[:, None]"},
    {HABIT_NAME | HABIT_FUNCTION, "float double ", "write f64 or f32"},
    {HABIT_NAME | HABIT_FUNCTION, "int long ", "write i64 or i32"},
    {HABIT_FUNCTION, "range ", "range is for a for loop; to make an array write arange(...)"},
    {HABIT_FUNCTION, "list ", "a list such as [1, 2, 3] is an array already"},
    {HABIT_FUNCTION | HABIT_METHOD, "copy ",
     "write b = a, since changing b then leaves a as it is"},
    {HABIT_FUNCTION, "rand uniform ", "write random(n)"},
    {HABIT_FUNCTION, "normal standard_normal ", "write randn(n)"},
    {HABIT_FUNCTION, "integers ", "write randint(low, high, n)"},
    {HABIT_FUNCTION, "seed default_rng ", "give each call its seed, as in random(n, seed=1)"},
    {HABIT_FUNCTION, "trapz ", "write trapezoid(y, x)"},
    {HABIT_FUNCTION, "in1d ", "write isin(a, b)"},
    {HABIT_FUNCTION, "shuffle ", "write a = permutation(a)"},
    {HABIT_FUNCTION, "multi_dot ", "write a @ b @ c, or let einsum choose the order"},
    {HABIT_FUNCTION, "eig eigvals ",
     "only symmetric matrices have eigenvalues here; write eigh(a)"},
    {HABIT_FUNCTION, "put putmask copyto ", "write a[indices] = v, or a[mask] = v"},
    {HABIT_METHOD, "fill ", "write a[...] = v"},
    {HABIT_METHOD, "astype ", "to cast, write f32(a), i64(a) and so on"},
    {HABIT_METHOD | HABIT_FUNCTION, "flatten ", "write ravel(a)"},
    {HABIT_METHOD, "item tolist ", "a result needs no converting"},
    {HABIT_METHOD, "ewm ", "write ewma(a, alpha)"},
    {HABIT_METHOD, "accumulate ", "write cumsum(a), cumprod(a), cummax(a) or cummin(a)"},
    {HABIT_METHOD, "reduce ", "write sum(a), prod(a), max(a) and so on"},
    {HABIT_ARGUMENT, "correction ", "write ddof="},
    {HABIT_ARGUMENT, "dim ", "write axis="},
    {HABIT_ARGUMENT, "out ", "assign the result, as in b[...] = f(a)"},
    {HABIT_METHOD, "at ", "write a = add_at(a, indices, v)"},
};

static bool has_word(const char *words, const char *word)
{
    for (; *words; words = strchr(words, ' ') + 1) {
        size_t length = strcspn(words, " ");
        if (strncmp(words, word, length) == 0 && !word[length])
            return true;
    }
    return false;
}

const char *habit_remedy(unsigned places, const char *word)
{
    for (size_t i = 0; i < COUNT_OF(habits); i++) {
        if ((habits[i].places & places) && has_word(habits[i].words, word))
            return habits[i].remedy;
    }
    return NULL;
}

bool habit_is_module(const char *word)
{
    return has_word("np numpy math scipy cp jnp torch random linalg signal ", word);
}
