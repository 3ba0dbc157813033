/* A panel of up to HELD_COLUMNS in local memory, HELD_ROWS to a group. The first group has all the
 * rows that meet the diagonal.
 *
 * Groups that share a panel send each other messages through global memory. Each word of one holds
 * the number of its round beside 32 bits of data, so it needs no fence. No group can be two rounds
 * ahead of another, so two sets of boxes take turns. */
#include "ops/linalg/team.cl"
#include "ops/linalg/warps.cl"

#define HELD_PANEL HOOKS, STACK(a), global ulong *mail, Index first, Index height, Index width
#define HELD_PITCH (HELD_COLUMNS + 1)
#define BOX_WORDS (2 * (HELD_COLUMNS + 1))
#define ELEMENT_WORDS (FACT(ELEMENT, SIZE) / 4)

typedef struct {
    local ELEMENT *cells;
    global ELEMENT *corner; /* of the whole panel */
    global volatile ulong *mail;
    long pitch;
    Index matrix;
    int group, groups;
    int top, rows, width; /* of this group's part */
} Held;

INLINE Held hold_panel(HELD_PANEL, local ELEMENT *cells)
{
    const int groups = SHARES_PANEL ? DIVIDE_UP(height, HELD_ROWS) : 1;
    const Index matrix = get_group_id(0) / groups;
    const int group = get_group_id(0) % groups, top = group * HELD_ROWS;
    const Held held = {cells,
                       PLACE(a, matrix, first, first),
                       mail + (SHARES_PANEL ? matrix * 2 * (groups + 1) * BOX_WORDS : 0),
                       a_row_step,
                       matrix,
                       group,
                       groups,
                       top,
                       MIN(height - top, HELD_ROWS),
                       width};
#pragma unroll 16
    for (int i = get_local_id(0); i < HELD_ROWS * HELD_COLUMNS; i += HELD_TEAM) {
        const int row = i / HELD_COLUMNS, column = i % HELD_COLUMNS;
        cells[row * HELD_PITCH + column] =
            row < held.rows && column < width ? held.corner[(top + row) * held.pitch + column] : 0;
    }
    sync_team();
    return held;
}
#define HOLD_PANEL(cells) hold_panel(HOOKED, STACK_PASSED(a), mail, first, height, width, cells)

/* Each row goes where `places` says, or without those to where it came from. */
INLINE void return_held_panel(Held held, bool has_places, local const int *places)
{
#pragma unroll 8
    for (int i = get_local_id(0); i < held.rows * HELD_COLUMNS; i += HELD_TEAM) {
        const int row = i / HELD_COLUMNS, column = i % HELD_COLUMNS;
        if (column < held.width)
            held.corner[(has_places ? places[row] : held.top + row) * held.pitch + column] =
                held.cells[row * HELD_PITCH + column];
    }
}

/* For every `step`th column of a row. A few are read before any is written, which the compiler
 * would not dare. */
INLINE void subtract_multiples(local ELEMENT *row, ELEMENT factor, local const ELEMENT *other,
                               int first, int step, int end)
{
    for (; first < end; first += 8 * step) {
        ELEMENT results[8];
        UNROLLED (i, 8) {
            const int column = first + i * step;
            results[i] = column < end ? less_product(row[column], factor, other[column]) : 0;
        }
        UNROLLED (i, 8) {
            if (first + i * step < end)
                row[first + i * step] = results[i];
        }
    }
}

/* ---- Messages -------------------------------------------------------------------------------- */

typedef union {
    ELEMENT element;
    ulong key;
    uint words[2];
} Message;

INLINE global volatile ulong *box_of(Held held, uint round, int sender, int number)
{
    return held.mail + (round % 2 * (held.groups + 1) + sender) * BOX_WORDS + 2 * number;
}

/* Rounds count from 1. */
INLINE void post(Held held, uint round, int sender, int number, Message message, int words)
{
    UNROLLED (i, words)
        box_of(held, round, sender, number)[i] = upsample(round, message.words[i]);
}

/* Clears `has_come` if it has not. */
INLINE Message peek(Held held, uint round, int sender, int number, int words, bool *has_come)
{
    Message message = {.key = 0};
    UNROLLED (i, words) {
        const ulong word = box_of(held, round, sender, number)[i];
        message.words[i] = word;
        *has_come &= word >> 32 == round;
    }
    return message;
}

INLINE Message await(Held held, uint round, int sender, int number, int words)
{
    for (;;) {
        bool has_come = true;
        const Message message = peek(held, round, sender, number, words, &has_come);
        if (has_come)
            return message;
    }
}

KERNEL(GROUP_SIZE)
void clear_mail(HOOKS, global ulong *mail, Index words)
{
    EACH_TASK (word, words)
        mail[word] = 0;
}
