/* The product's kernels, for each way that its operands may lie. */
#if READS_ROWS_BY_ROWS
KERNEL(PRODUCT_GROUP)
void multiply(OPERANDS, SIZES, ROOM)
{
    MULTIPLY(false, false);
}
#endif

#if READS_ROWS_BY_COLUMNS
KERNEL(PRODUCT_GROUP)
void multiply_by_transpose(OPERANDS, SIZES, ROOM)
{
    MULTIPLY(false, true);
}
#endif

#if READS_COLUMNS_BY_ROWS
KERNEL(PRODUCT_GROUP)
void multiply_transpose(OPERANDS, SIZES, ROOM)
{
    MULTIPLY(true, false);
}
#endif

#if READS_COLUMNS_BY_COLUMNS
KERNEL(PRODUCT_GROUP)
void multiply_transposes(OPERANDS, SIZES, ROOM)
{
    MULTIPLY(true, true);
}
#endif
