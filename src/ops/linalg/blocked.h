/* What the blocked factorizations are made of. Each splits its matrix again and again, so nearly
 * all of its work is products; a work-group takes each small block that is left, for each matrix.
 *
 * Their stacks are laid out as scratch is, or transposed, and blocks start at multiples of PANEL.
 */
#ifndef CLAVE_OPS_LINALG_BLOCKED_H
#define CLAVE_OPS_LINALG_BLOCKED_H

#include "ops/product/tiling.h"

/* The columns that one group factors. */
enum { PANEL = 16 };

typedef struct Blocked {
    Job *job;
    ProductTiling tiling;
    int64_t leaf; /* the side of the triangles that one group takes */
    int64_t leaf_team, panel_team;
    const char *summary; /* for the next launch */
} Blocked;

/* Starts a program, for matrices of so many rows, and products of about `side` squared.
 */
Blocked blocked_start(Job *job, int64_t rows, int64_t side);
/* In the place of stack_include. There is a bit for each Orientation of its products. */
void blocked_include(Blocked *blocked, unsigned orientations);

/* The first of two parts, a multiple of `unit`. A CPU halves. A GPU takes a leaf off at a time,
 * which makes for fewer launches and for products that have many tiles. */
int64_t blocked_split(const Blocked *blocked, int64_t length, int64_t unit);
/* For a kernel that has EACH_GROUP_TASK. */
Step blocked_step(Blocked *blocked, const char *kernel, int64_t tasks, int64_t team);
/* For one that has EACH_TASK. */
Step blocked_map_step(Blocked *blocked, const char *kernel, int64_t tasks);
/* Room for a panel of each matrix, with a row for each of its columns. */
Stack blocked_panel(const Blocked *blocked, int64_t rows);

/* c = a b, or c -= a b. */
void blocked_multiply(Blocked *blocked, Stack c, Stack a, Stack b, bool subtracts);

/* What stands on a triangle's diagonal; triangle.cl agrees. */
typedef enum Diagonal { DIAGONAL_STORED, DIAGONAL_OF_ONES, DIAGONAL_HALVED } Diagonal;

typedef struct Triangle {
    Stack stack;
    bool is_upper;
    Diagonal diagonal;
} Triangle;

/* Replaces b by the solution. If REFUSE_SINGULAR is a fault, a 0 on the diagonal reports it. */
void blocked_solve(Blocked *blocked, Triangle triangle, Stack b);

/* An Algorithm's `operations`. */
double count_cubic_operations(const Node *node);

#endif
