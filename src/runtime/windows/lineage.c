#include "runtime/random_key.h"

/* Windows has no fork. */
uint64_t process_lineage(void)
{
    return 0;
}
