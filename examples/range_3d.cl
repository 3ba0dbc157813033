// Each work-item writes its own coordinates, as the digits zyx.
kernel void coordinates(global int *cells)
{
    size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    size_t width = get_global_size(0), height = get_global_size(1);
    cells[(z * height + y) * width + x] = (int)(100 * z + 10 * y + x);
}
