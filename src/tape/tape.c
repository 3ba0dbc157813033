#include "tape/tape.h"

#include "backend/discovery/choose.h"
#include "core/error.h"

#include <stdlib.h>
#include <string.h>

uint64_t recipe_hash(const Recipe *recipe)
{
    return recipe->formula ? hash_bytes(recipe->formula, strlen(recipe->formula))
                           : (uint64_t)(recipe->application.ufunc - ufuncs);
}

/* ---- Entries --------------------------------------------------------------------------------- */

static Entry *create(const Array *array, size_t extra_bytes)
{
    Entry *entry = malloc(sizeof *entry + extra_bytes);
    if (!entry)
        return NULL;
    memset(entry, 0, offsetof(Entry, array));
    entry->references = 1;
    entry->size = shape_size(&array->layout.shape);
    entry->array = *array;
    return entry;
}

clave_status entry_record(clave_tape *tape, const Recipe *recipe, clave_type type,
                          const Shape *shape, size_t count, const Term *terms, Entry **out)
{
    size_t room = count ? count : 1; /* for entry_redirect */
    size_t text_bytes = recipe->formula ? strlen(recipe->formula) + 1 : 0;
    Entry *entry = *out =
        create(&(Array){layout_dense(type, shape)}, room * sizeof *terms + text_bytes);
    if (!entry)
        return FAIL_NO_MEMORY();
    entry->recipe = *recipe;
    if (recipe->formula)
        entry->recipe.formula = memcpy(entry->terms + room, recipe->formula, text_bytes);
    for (; entry->term_count < count; entry->term_count++, terms++) {
        entry->terms[entry->term_count] = *terms;
        if (terms->entry)
            terms->entry->references++;
    }
    entry->earlier = tape->last;
    entry->later = NULL;
    *(tape->last ? &tape->last->later : &tape->first) = entry;
    tape->last = entry;
    tape->length++;
    return CLAVE_OK;
}

clave_status entry_of_array(Array *array, Entry **out)
{
    *out = create(array, 0);
    if (!*out)
        array_release(array);
    array->storage = NULL;
    return *out ? CLAVE_OK : FAIL_NO_MEMORY();
}

clave_status entry_allocate(clave_tape *tape, clave_type type, const Shape *shape, Entry **out)
{
    Array array;
    *out = NULL;
    TRY(array_allocate(&tape->host->executor, type, shape, &array));
    TRY(entry_of_array(&array, out));
    (*out)->address = array_host_address(&(*out)->array);
    return CLAVE_OK;
}

static void release_terms(clave_tape *tape, Entry *entry)
{
    while (entry->term_count)
        entry_release(tape, entry->terms[--entry->term_count].entry);
}

static void leave_tape(clave_tape *tape, Entry *entry)
{
    *(entry->earlier ? &entry->earlier->later : &tape->first) = entry->later;
    *(entry->later ? &entry->later->earlier : &tape->last) = entry->earlier;
    tape->length--;
    release_terms(tape, entry);
}

void entry_release(clave_tape *tape, Entry *entry)
{
    if (!entry || --entry->references)
        return;
    if (entry_is_pending(entry))
        leave_tape(tape, entry);
    array_release(&entry->array);
    free(entry);
}

void entry_settle(clave_tape *tape, Entry *entry, Array *array)
{
    entry->array.storage = array->storage;
    array->storage = NULL;
    leave_tape(tape, entry);
}

void entry_redirect(clave_tape *tape, Entry *entry, const Term *term)
{
    clave_type type = entry->array.layout.type;
    term->entry->references++;
    release_terms(tape, entry);
    entry->terms[entry->term_count++] = *term;
    entry->recipe = (Recipe){{UFUNC_COPY, type, type}};
}

void entry_lose_readers(clave_tape *tape, const Entry *written)
{
    for (Entry *entry = tape->first; entry; entry = entry->later) {
        for (size_t i = 0; i < entry->term_count; i++) {
            if (entry->terms[i].entry == written) {
                release_terms(tape, entry);
                entry->recipe = (Recipe){.formula = "", .is_lost = true};
            }
        }
    }
}

Array entry_view(const Entry *entry, const View *view)
{
    Array array = {view_layout(view), entry->array.storage};
    array.layout.offset += (int64_t)array_offset_bytes(&entry->array) / type_info[view->type].size;
    array.layout.alignment = entry->array.layout.alignment;
    return array;
}

char *entry_reach(clave_tape *tape, Entry *entry)
{
    Storage *storage = entry->array.storage;
    if (entry->address || !storage || storage->categories || storage->time.kind)
        return entry->address;
    char *address = array_host_address(&entry->array);
    if (!address)
        return NULL;
    Executor *executor = storage->buffer ? storage->buffer->executor : &tape->host->executor;
    if (!executor->device->is_host) {
        tape_pause(tape);
        if (device_check_process(executor->device) != CLAVE_OK ||
            executor_finish(executor) != CLAVE_OK)
            return NULL;
    }
    if (faults_check(&tape->context->faults, &storage->deferred) != CLAVE_OK)
        return NULL;
    entry->address = entry_is_shared(entry) ? NULL : address;
    return address;
}

/* ---- Terms and variables --------------------------------------------------------------------- */

Term term_of_whole(Entry *entry)
{
    const Layout *layout = &entry->array.layout;
    Term term = {entry};
    view_make_whole(&term.view, layout->type, &layout->shape);
    return term;
}

bool term_reach(clave_tape *tape, const Term *term, Stream *out)
{
    const View *view = &term->view;
    *out = (Stream){term->entry ? entry_reach(tape, term->entry) : (char *)&view->number, view};
    if (out->first && term->entry)
        out->first += view->offset * type_info[view->type].size;
    return out->first != NULL;
}

bool terms_reach(clave_tape *tape, size_t count, const Term *terms, Stream *out)
{
    for (size_t i = 0; i < count; i++) {
        if (!term_reach(tape, &terms[i], &out[i]))
            return false;
    }
    return true;
}

clave_status variable_create(clave_tape *tape, Entry *entry, View *out)
{
    const Layout *layout = &entry->array.layout;
    clave_variable *variable = malloc(sizeof *variable);
    if (!variable) {
        entry_release(tape, entry);
        return FAIL_NO_MEMORY();
    }
    *variable = (clave_variable){1, entry, (int64_t)array_bytes(&entry->array), layout->type};
    entry->holders++;
    view_make_whole(out, layout->type, &layout->shape);
    out->variable = variable;
    return CLAVE_OK;
}

void variable_bind(clave_tape *tape, clave_variable *variable, Entry *entry)
{
    Entry *old = variable->entry;
    variable->entry = entry;
    entry->holders++;
    old->holders--;
    entry_release(tape, old);
}

void variable_destroy(clave_tape *tape, clave_variable *variable)
{
    variable->entry->holders--;
    entry_release(tape, variable->entry);
    free(variable);
}
