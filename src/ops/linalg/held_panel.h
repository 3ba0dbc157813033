/* A GPU's wide panel, which stays in local memory while it is factored. The groups that share a
 * tall one wait for each other's messages at every column; see held_panel.cl. */
#ifndef CLAVE_OPS_LINALG_HELD_PANEL_H
#define CLAVE_OPS_LINALG_HELD_PANEL_H

#include "ops/linalg/blocked.h"

typedef struct HeldPanel {
    int64_t columns; /* 0 if the target cannot hold one, and takes those of panel.cl */
    int64_t rows;    /* for each group */
    int64_t team;
    PlanBuffer *mail;
} HeldPanel;

/* Of the panels that are used, held or not. */
static inline int64_t panel_columns(const HeldPanel *held)
{
    return held->columns ? held->columns : PANEL;
}

/* For the panels of this stack. It comes before the file that includes held_panel.cl. */
HeldPanel held_panel_start(Blocked *blocked, Stack a);

/* Of a kernel that begins with HELD_PANEL, and then has these arguments. */
void held_panel_launch(Blocked *blocked, HeldPanel *held, const char *kernel, Stack a,
                       int64_t first, int64_t width, const LaunchArgument *more);

#endif
