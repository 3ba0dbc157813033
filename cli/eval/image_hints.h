/* Help with the two usual slips in making a picture. */
#ifndef CLAVE_CLI_IMAGE_HINTS_H
#define CLAVE_CLI_IMAGE_HINTS_H

#include "../formula/job.h"

/* For a large image with no -o: fails rather than flood a terminal, and elsewhere adds a note. */
clave_status hint_before_printing(const FormulaJob *job, clave_array *const *results);

/* Says so if an image was saved white because its floats run far past 1. To be sure, it runs the
 * formula again for their maximum, after which the formula is of no other use. */
void hint_at_overexposure(const FormulaJob *job);

#endif
