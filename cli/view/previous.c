#include "previous.h"

#include "../print/messages.h"
#include "memory.h"

#include <clave/unstable/core.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

enum { IMAGE_RANK = 3, MAX_CHANNELS = 4 };

typedef struct Form {
    clave_type type;
    size_t rank;
    int64_t shape[IMAGE_RANK];
} Form;

/* One float type serves every frame, so that the first needs no kernel of its own. */
static Form form_of(clave_type type, size_t rank, const int64_t *shape)
{
    Form form = {type == CLAVE_F64 ? CLAVE_F64 : CLAVE_F32, rank};
    for (size_t axis = 0; axis < rank && axis < IMAGE_RANK; axis++)
        form.shape[axis] = shape[axis];
    return form;
}

static bool are_same(Form a, Form b)
{
    return a.type == b.type && a.rank == b.rank && memcmp(a.shape, b.shape, sizeof a.shape) == 0;
}

static clave_status keep_unrounded(clave_type type, size_t rank, const int64_t *shape,
                                   char formula[CLAVE_CONVERSION_CAPACITY])
{
    snprintf(formula, CLAVE_CONVERSION_CAPACITY, "%s(a)",
             clave_type_name(form_of(type, rank, shape).type));
    return CLAVE_OK;
}

clave_status previous_request(clave_formula *formula)
{
    TRY(clave_formula_repeat_result(formula));
    return clave_formula_convert_result(formula, 1, keep_unrounded);
}

/* ---- Trying shapes --------------------------------------------------------------------------- */

static struct {
    bool is_picture;
    Form form;
} noted;

/* It refuses, so that the run ends before any kernel is built for the result. */
static clave_status note_result(clave_type type, size_t rank, const int64_t *shape,
                                char formula[CLAVE_CONVERSION_CAPACITY])
{
    *formula = '\0';
    noted.is_picture = rank < IMAGE_RANK || (rank == IMAGE_RANK && shape[2] <= MAX_CHANNELS);
    noted.form = form_of(type, rank, shape);
    return FAIL(CLAVE_ERROR_ARGUMENT, "only the shape was wanted");
}

/* False if the formula makes no picture from such a `prev`. */
static bool find_result(clave_formula *formula, Form given, Form *result)
{
    char zeros[128] = "zeros([";
    for (size_t axis = 0; axis < given.rank; axis++)
        sprintf(zeros + strlen(zeros), "%s%" PRId64, axis ? ", " : "", given.shape[axis]);
    sprintf(zeros + strlen(zeros), "], dtype=%s)", clave_type_name(given.type));
    noted.is_picture = false;
    clave_formula_convert_result(formula, 0, note_result);
    if (clave_formula_set_formula(formula, "prev", zeros) == CLAVE_OK)
        clave_formula_run(formula, clave_formula_result_count(formula),
                          (clave_array * [2 + MAX_MEMORIES]){0});
    clave_formula_convert_result(formula, 0, NULL);
    *result = noted.form;
    return noted.is_picture;
}

/* Whether the form, or else the one that it leads to, comes back unchanged. */
static bool settles(clave_formula *formula, Form *form)
{
    Form first, second;
    if (!find_result(formula, *form, &first))
        return false;
    if (!are_same(first, *form) &&
        !(find_result(formula, first, &second) && are_same(first, second)))
        return false;
    *form = first;
    return true;
}

static Form image_form(int64_t width, int64_t height, int64_t channels)
{
    return form_of(CLAVE_F32, channels ? IMAGE_RANK : 2, (int64_t[]){height, width, channels});
}

/* If none settles, this gives the one whose error is most likely the formula's true mistake. */
static Form find_form(clave_formula *formula, int64_t width, int64_t height)
{
    static const int64_t channel_counts[] = {0, 3, 4, 1, 2};
    Form likeliest = image_form(width, height, 0);
    bool has_found_mistake = false;
    for (size_t i = 0; i < COUNT_OF(channel_counts); i++) {
        Form whole = image_form(width, height, channel_counts[i]);
        if (settles(formula, &whole))
            return whole;
        char message[MESSAGE_CAPACITY];
        snprintf(message, sizeof message, "%s", clave_last_error());
        /* One pixel broadcasts to a picture of some other size than the window's. */
        Form pixel = image_form(1, 1, channel_counts[i]);
        if (settles(formula, &pixel))
            return pixel;
        /* An error that is the same at both sizes is not about shapes. */
        if (!has_found_mistake && strcmp(message, clave_last_error()) == 0) {
            likeliest = whole;
            has_found_mistake = true;
        }
    }
    return likeliest;
}

clave_status previous_settle(clave_formula *formula, int64_t width, int64_t height,
                             const clave_array *previous, clave_array **zeros)
{
    *zeros = NULL;
    Form form = find_form(formula, width, height);
    if (previous && are_same(form, form_of(clave_array_type(previous), clave_array_rank(previous),
                                           clave_array_shape(previous))))
        return CLAVE_OK;
    return clave_array_create(clave_formula_context(formula), form.type, form.rank, form.shape,
                              NULL, zeros);
}
