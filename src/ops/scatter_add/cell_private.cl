/* The cells of a table that one work-item has to itself. */
typedef Count NearCell;

INLINE void add_to_bin(global Count *cells, local NearCell *near, size_t bin)
{
    cells[bin]++;
}
