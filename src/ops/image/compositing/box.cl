/* Whole pixels: left, top, right and bottom, the last two not included. */
typedef int4 Box;

#define GREATER(a, b) ((a) > (b) ? (a) : (b))

INLINE bool is_empty(Box box)
{
    return box.x >= box.z || box.y >= box.w;
}

INLINE Box overlap(Box a, Box b)
{
    return (Box)(GREATER(a.xy, b.xy), LESSER(a.zw, b.zw));
}
