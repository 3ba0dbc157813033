#include "draw/readout.h"

#include "compiler/codegen/job.h"
#include "compiler/ir/builder/arithmetic.h"
#include "compiler/ir/builder/view.h"
#include "compiler/partition/cut.h"
#include "core/decimal/decimal.h"
#include "core/integer.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const char characters[] = "0123456789-+.einfa";

struct Readout {
    Stamps label;
    LIST(float) shifts;     /* of each of those, for each pixel of the number's width */
    float left, top, align; /* of a number that has no width */
    Stamp glyphs[sizeof characters];
    float
        advances[sizeof characters]; /* in whole pixels, so that a digit's bitmap serves anywhere */
};

/* The C library's point follows the locale. */
void readout_spell(Number number, int decimals, char text[LONGEST_NUMBER + 1])
{
    char all[2 * DECIMAL_CAPACITY];
    double value = isnan(number.real) ? fabs(number.real) : number.real;
    if (number.kind != KIND_FLOAT && decimals <= 0)
        decimal_format_u64(number.magnitude, all + sprintf(all, "%s", value < 0 ? "-" : ""));
    else if (fabs(value) < 1e15 && (decimals != ANY_DECIMALS || value == floor(value)))
        snprintf(all, sizeof all, "%.*f", decimals == ANY_DECIMALS ? 0 : decimals, value);
    else
        snprintf(all, sizeof all, "%.6g", value);
    const char *from = all + (*all == '-' && fabs(value) < 1 && !strpbrk(all, "123456789"));
    size_t length = 0;
    for (; *from && length < LONGEST_NUMBER; from++) {
        if (strchr(characters, *from))
            text[length++] = *from;
        else if (!length || text[length - 1] != '.')
            text[length++] = '.';
    }
    text[length] = '\0';
}

const char *readout_fill(Arena *arena, const char *label, const char *text)
{
    const char *mark = strstr(label, READOUT_MARK);
    return text_format(arena, "%.*s%s%s", (int)(mark - label), label, text,
                       mark + strlen(READOUT_MARK));
}

/* ---- Planning -------------------------------------------------------------------------------- */

static clave_status set_digits(Atlas *atlas, Arena *arena, Lettering lettering, Readout *readout)
{
    lettering.align = 0;
    for (size_t i = 0; characters[i]; i++) {
        TextLayout layout;
        TRY(font_layout(arena, lettering.font, lettering.size, (char[]){characters[i], 0},
                        &layout));
        readout->advances[i] = (float)round(layout.width);
        if (layout.glyphs.count)
            TRY(atlas_set_glyph(atlas, arena, &lettering, &layout, layout.glyphs.items,
                                &readout->glyphs[i]));
    }
    return CLAVE_OK;
}

/* The label is set with a digit for the number, which so finds its place in either direction. */
clave_status readout_make(Atlas *atlas, Arena *arena, const Lettering *lettering, const char *label,
                          const Readout **out)
{
    Readout *readout = ARENA_NEW(arena, Readout, 1);
    *out = readout;
    if (!label)
        return CLAVE_OK;
    TextLayout layout;
    TRY(set_digits(atlas, arena, *lettering, readout));
    TRY(font_layout(arena, lettering->font, lettering->size, readout_fill(arena, label, "0"),
                    &layout));
    PlacedGlyph digit = {0};
    for (size_t i = 0; i < layout.glyphs.count; i++) {
        if (layout.glyphs.items[i].byte == (size_t)(strstr(label, READOUT_MARK) - label))
            digit = layout.glyphs.items[i];
    }
    double *width = &layout.line_widths.items[digit.line];
    *width -= digit.advance;
    readout->left = (float)round(digit.x - lettering->align * *width);
    readout->top = (float)round((double)digit.line * layout.metrics.line_height);
    readout->align = (float)lettering->align;
    for (size_t i = 0; i < layout.glyphs.count; i++) {
        PlacedGlyph placed = layout.glyphs.items[i];
        if (placed.byte == digit.byte)
            continue;
        bool is_beside = placed.line == digit.line, is_after = is_beside && placed.x > digit.x;
        placed.x -= is_after ? digit.advance : 0;
        Stamp stamp;
        TRY(atlas_set_glyph(atlas, arena, lettering, &layout, &placed, &stamp));
        LIST_PUSH(arena, readout->label, stamp);
        LIST_PUSH(arena, readout->shifts, is_beside ? (float)is_after - readout->align : 0);
    }
    return CLAVE_OK;
}

/* ---- Each run -------------------------------------------------------------------------------- */

typedef struct Spelling {
    const Readout *const *readouts;
    int64_t count, stamps_each, decimals, type;
} Spelling;

static void set_number(const Readout *readout, const char *text, Stamp *stamps)
{
    float width = 0;
    for (const char *at = text; *at; at++) {
        size_t code = (size_t)(strchr(characters, *at) - characters);
        stamps[at - text] = readout->glyphs[code];
        stamps[at - text].left += width;
        width += readout->advances[code];
    }
    for (const char *at = text; *at; at++, stamps++) {
        stamps->left += readout->left + floorf(-readout->align * width);
        stamps->top += readout->top;
    }
    for (size_t i = 0; i < readout->label.count; i++) {
        stamps[i] = readout->label.items[i];
        stamps[i].left += floorf(readout->shifts.items[i] * width);
    }
}

static Number value_at(const void *values, int64_t type, int64_t i)
{
    if (type == CLAVE_I64 || type == CLAVE_U64)
        return type == CLAVE_I64 ? number_integer(((const int64_t *)values)[i])
                                 : number_unsigned(((const uint64_t *)values)[i]);
    return number_float(type == CLAVE_F64 ? ((const double *)values)[i]
                                          : ((const float *)values)[i]);
}

static clave_status spell_all(const void *settings, void *const *memory)
{
    const Spelling *spelling = settings;
    const int32_t *indices = memory[1];
    Stamp *stamps =
        memset(memory[2], 0, (size_t)(spelling->count * spelling->stamps_each) * sizeof(Stamp));
    for (int64_t i = 0; i < spelling->count; i++) {
        char text[LONGEST_NUMBER + 1];
        readout_spell(value_at(memory[0], spelling->type, i), (int)spelling->decimals, text);
        set_number(spelling->readouts[indices[i]], text, stamps + i * spelling->stamps_each);
    }
    return CLAVE_OK;
}

static void plan_spelling(Job *job)
{
    PlanBuffer *stamps = job_plain_result(job).buffer;
    job_call_host(
        job,
        (Step){"readouts", .summary = "spells numbers", .bytes_written = plan_buffer_bytes(stamps)},
        spell_all, job->node->settings, sizeof(Spelling),
        (LaunchArgument[]){FOR_HOST("values", job_plain_operand(job, 0).buffer, ACCESS_READS),
                           FOR_HOST("labels", job_plain_operand(job, 1).buffer, ACCESS_READS),
                           FOR_HOST("stamps", stamps, ACCESS_WRITES),
                           {0}});
}

Node *readout_stamps(Builder *builder, const Readout *const *readouts, size_t count, Node *indices,
                     Node *values, int decimals)
{
    static const Algorithm algorithm = {plan_spelling, .cut = cut_from_whole};
    clave_type type = type_info[values->type].computes_as;
    type = type_is_float(type) || type == CLAVE_U64 ? type : CLAVE_I64;
    Node *operands[] = {builder_cast(builder, values, type),
                        builder_cast(builder, indices, CLAVE_I32)};
    Shape shape = builder_broadcast_together(builder, operands, 2);
    Spelling spelling = {readouts, shape_size(&shape), 0, decimals, type};
    for (size_t i = 0; i < count; i++)
        spelling.stamps_each =
            max_i64(spelling.stamps_each, LONGEST_NUMBER + (int64_t)readouts[i]->label.count);
    builder_add_axis(builder, &shape, spelling.stamps_each);
    builder_add_axis(builder, &shape, sizeof(Stamp) / sizeof(float));
    if (shape_size(&shape) == 0)
        return builder_fill(builder, builder_size(builder, 0), CLAVE_F32, &shape);
    for (size_t i = 0; i < 2; i++)
        operands[i] = builder_stored(builder, builder_flatten(builder, operands[i]));
    return builder_reshape(builder,
                           builder_algorithm_with(builder, &algorithm, &spelling, sizeof spelling,
                                                  CLAVE_F32, &(Shape){1, {shape_size(&shape)}},
                                                  operands, 2),
                           &shape);
}
