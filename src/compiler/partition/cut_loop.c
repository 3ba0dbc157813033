/* A loop inside a kernel is cut by writing it again, with a variable for each box that is met. */
#include "compiler/ir/builder/loop.h"
#include "compiler/partition/cut.h"

#include <string.h>

typedef struct Origin {
    const Variable *variable;
    Box box;
} Origin;

typedef struct LoopCut {
    struct LoopCut *outer;
    const Loop *whole;
    Loop *piece;
    LIST(Origin) origins; /* of the piece's variables */
} LoopCut;

static size_t find_variable(Cutter *cutter, LoopCut *loop, const Node *node, const Box *box)
{
    Origin origin = {&loop->whole->variables.items[node->variant], *box};
    for (size_t i = 0; i < loop->origins.count; i++) {
        if (memcmp(&loop->origins.items[i], &origin, sizeof origin) == 0)
            return i;
    }
    LoopCut *inner = cutter->loop;
    cutter->loop = loop->outer;
    Node *initial = cut(cutter, origin.variable->initial, box);
    cutter->loop = inner;
    LIST_PUSH(cutter->graph->arena, loop->origins, origin);
    return loop_add_variable(cutter->graph, loop->piece, initial);
}

static Node *cut_outcome(Cutter *cutter, const Node *outcome, const Box *box)
{
    Graph *graph = cutter->graph;
    Node *count = cut_whole(cutter, outcome->operands[0]->operands[0]);
    LoopCut *loop = ARENA_NEW(graph->arena, LoopCut, 1);
    *loop = (LoopCut){cutter->loop, outcome->loop, loop_open(graph)};
    cutter->loop = loop;
    find_variable(cutter, loop, outcome, box);
    for (size_t i = 0; i < loop->origins.count; i++) {
        Origin origin = loop->origins.items[i];
        Node *next = cut(cutter, origin.variable->next, &origin.box);
        loop->piece->variables.items[i].next = next;
    }
    cutter->loop = loop->outer;
    if (!loop_close(graph, loop->piece, count))
        GRAPH_FAIL(graph, "this loop cannot be run in pieces; give it more device memory");
    return loop->piece->variables.items[0].outcome;
}

Node *cut_loop_node(Cutter *cutter, const Node *node, const Box *box)
{
    if (node->kind == NODE_OUTCOME)
        return cut_outcome(cutter, node, box);
    for (LoopCut *loop = cutter->loop; loop; loop = loop->outer) {
        if (node == loop->whole->round)
            return loop->piece->round;
        if (node->kind == NODE_CARRIED && node->loop == loop->whole) {
            size_t index = find_variable(cutter, loop, node, box);
            return loop->piece->variables.items[index].carried;
        }
        for (size_t i = 0; i < loop->whole->lookups.count; i++) {
            if (node == loop->whole->lookups.items[i].constant)
                return cut_whole(cutter, loop->whole->lookups.items[i].element);
        }
    }
    return NULL;
}
