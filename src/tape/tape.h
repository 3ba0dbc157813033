/* The tape: calls on lazy arrays that are recorded and not yet computed.
 *
 * An entry is a value: a dense array, or the call that will give it. A variable holds one entry at
 * a time, so a write to all of it only makes it hold another. The caller holds the context's lock.
 */
#ifndef CLAVE_TAPE_TAPE_H
#define CLAVE_TAPE_TAPE_H

#include "runtime/context.h"
#include "tape/history.h"
#include "tape/ufunc.h"

typedef struct Entry Entry;

/* An operand: a view of an entry, or with no entry a number. The view's variable means nothing. */
typedef struct Term {
    Entry *entry;
    View view;
} Term;

/* What an entry is made by: a ufunc, or else a formula of `operations` simple ones. */
typedef struct Recipe {
    Application application;
    const char *formula;
    double operations;
    bool selects; /* see selection.h */
    bool is_lost; /* see entry_lose_readers */
} Recipe;

uint64_t recipe_hash(const Recipe *recipe);

struct Entry {
    size_t references; /* by terms and variables */
    size_t holders;    /* the variables among those */
    int64_t size;
    char *address; /* see entry_reach */
    bool is_lent;  /* its memory is a caller's */
    double debt;   /* see residence.h */

    /* A job's notes, which hold while `job` is its serial. */
    uint64_t job;
    size_t readers, name;
    bool is_wanted, is_due;

    size_t term_count;
    Array array; /* with no storage while it is pending, when alone the rest means anything */
    Entry *earlier, *later;
    Recipe recipe;
    Term terms[];
};

struct clave_variable {
    atomic_size_t references;
    Entry *entry;
    int64_t bytes;
    clave_type type; /* as a clave_array, where it may be a unorm */
};

typedef struct Inference Inference;

/* How good a place is for a cut; see cut.h. */
typedef struct Place {
    double held_bytes;
    uint64_t signature;
} Place;

struct clave_tape {
    clave_context *context;
    Engine *host;
    const Tuning *tuning;
    Entry *first, *last;
    size_t length;
    uint64_t jobs;

    size_t stuck; /* entries that the last cut could not compute */
    Place best;

    History history;
    Inference *inferences[HISTORY_SETS][HISTORY_WAYS];

    void *(*leave)(void);
    void (*come_back)(void *);
    void *absence; /* what `leave` gave, during this call */
};

/* Before anything that may take long. */
static inline void tape_pause(clave_tape *tape)
{
    if (tape->leave && !tape->absence)
        tape->absence = tape->leave();
}

/* ---- Entries --------------------------------------------------------------------------------- */

/* Each new entry has one reference. A pending one joins the end of the tape. */
clave_status entry_record(clave_tape *tape, const Recipe *recipe, clave_type type,
                          const Shape *shape, size_t count, const Term *terms, Entry **out);
/* Takes the dense array over, even on failure. */
clave_status entry_of_array(Array *array, Entry **out);
/* On the host, with whatever the memory held. */
clave_status entry_allocate(clave_tape *tape, clave_type type, const Shape *shape, Entry **out);
/* Takes NULL too. */
void entry_release(clave_tape *tape, Entry *entry);

/* A pending entry takes over the array that has its value. */
void entry_settle(clave_tape *tape, Entry *entry, Array *array);
/* A pending entry becomes a copy of a view that has its value. */
void entry_redirect(clave_tape *tape, Entry *entry, const Term *term);
/* After a write that failed midway: what was yet to be made from its old values never can be. */
void entry_lose_readers(clave_tape *tape, const Entry *written);

static inline bool entry_is_pending(const Entry *entry)
{
    return entry && !entry->array.storage;
}

static inline bool entry_selects(const Entry *entry)
{
    return entry_is_pending(entry) && entry->recipe.selects;
}

/* Whether something off the tape can read or write it at any time. */
static inline bool entry_is_shared(const Entry *entry)
{
    return entry && entry->array.storage &&
           (entry->is_lent || entry->array.storage->references > 1);
}

/* A view of another type, such as the real parts, is neither of these. */
static inline bool entry_is_whole_in(const Entry *entry, const View *view)
{
    return view->type == entry->array.layout.type && view_is_whole(view, entry->size);
}

static inline bool entry_is_sliced_in(const Entry *entry, const View *view, Slicing *out)
{
    return view->type == entry->array.layout.type && view_as_slicing(view, entry->size, out);
}

/* The view of a computed entry, with no reference of its own. */
Array entry_view(const Entry *entry, const View *view);

/* Its elements, ready for the host to read and write; or NULL. It may wait for a device. */
char *entry_reach(clave_tape *tape, Entry *entry);

/* ---- Terms and variables --------------------------------------------------------------------- */

Term term_of_whole(Entry *entry);
/* False unless the host can have its elements now. */
bool term_reach(clave_tape *tape, const Term *term, Stream *out);
bool terms_reach(clave_tape *tape, size_t count, const Term *terms, Stream *out);

/* A view of all of a new variable. Takes over a reference to the entry, even on failure. */
clave_status variable_create(clave_tape *tape, Entry *entry, View *out);
/* Takes over a reference. */
void variable_bind(clave_tape *tape, clave_variable *variable, Entry *entry);
void variable_destroy(clave_tape *tape, clave_variable *variable);

#endif
