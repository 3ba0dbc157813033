/* Where the numbers of a parameter lie in memory: laying them out, and picking them out again. */
#ifndef CLAVE_CLI_RUN_LAYOUT_H
#define CLAVE_CLI_RUN_LAYOUT_H

#include "numbers.h"

#include <clave/unstable/signature.h>

/* One number of an item. */
typedef struct ItemSlot {
    clave_type type;
    size_t offset;
    char name[192]; /* in a struct: "mass", "position[2]" or "corner.x" */
} ItemSlot;

/* An item is a scalar, a vector or a struct; where the type is opaque, it is one given number. */
typedef struct ItemLayout {
    ItemSlot *slots;
    size_t slot_count, item_bytes;
    clave_type storage; /* the type of the array that the kernel gets */
    bool has_fields;
    bool is_picture, has_records; /* as it was given */
    int64_t item_count;
    ValueShape shape; /* of all the slots of all the items */
} ItemLayout;

/* Finds how the numbers fill whole items of the parameter's type, or says why they cannot.
 * `pixel_type` is that of clave_kernel_pixel_type. */
clave_status layout_for_numbers(ItemLayout *layout, const clave_parameter_info *parameter,
                                clave_type pixel_type, const GivenNumbers *numbers);
/* The same for an output that is given no numbers, and has `items` for its shape. */
clave_status layout_for_items(ItemLayout *layout, const clave_parameter_info *parameter,
                              clave_type pixel_type, ValueShape items);

size_t layout_bytes(const ItemLayout *layout);

/* Converts the numbers into `memory`, and leaves its padding alone. */
clave_status layout_pack(const ItemLayout *layout, const GivenNumbers *numbers, char *memory);

/* The type that holds every slot of an item. */
clave_type layout_common_type(const ItemLayout *layout);

/* Copies `count` slots of each item, from `first` on, out of `memory` as numbers of `type`. */
clave_status layout_unpack(const ItemLayout *layout, const char *memory, size_t first, size_t count,
                           clave_type type, char *elements);

void layout_release(ItemLayout *layout);

#endif
