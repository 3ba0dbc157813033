#include "draw/shape.h"

void records_of_contours(Contours contours, ShapeRecord model, ShapeRecord *records)
{
    model.detail = (float)contours_right_side(contours);
    for (size_t i = 0; i < contours.count; i++) {
        const Vertex *vertices = contours.items[i].vertices.items;
        size_t count = contours.items[i].vertices.count;
        for (size_t to = 0, from = count - 1; to < count; from = to++) {
            model.x0 = (float)vertices[from].at.x;
            model.y0 = (float)vertices[from].at.y;
            model.x1 = (float)vertices[to].at.x;
            model.y1 = (float)vertices[to].at.y;
            *records++ = model;
        }
    }
}
