/* The product's operands, where they are a job's hooks. */
#define OPERANDS HOOKS
#define OPERANDS_PASSED HOOKED
#define updated_c(operands, matrix, row, column, sums) (sums)
