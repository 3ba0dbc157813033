/* SVG's path data, as section 9.3 of SVG 2 has it. */
#include "core/decimal/decimal.h"
#include "core/error.h"
#include "draw/vector/path.h"

#include <math.h>
#include <string.h>

enum { MAX_NUMBERS = 7, LARGE_ARC = 3, SWEEP = 4 };

static const char commands[] = "MLHVCSQTAZ";
static const size_t number_counts[] = {2, 2, 1, 1, 6, 4, 4, 2, 7, 0};

typedef struct Parser {
    Path *path;
    const char *text, *at, *end;
    char last; /* the command before, in upper case */
    Point control;
} Parser;

/* The centre and the angles follow from the ends; radii that cannot reach grow until they do. */
static void add_arc(Path *path, const double *numbers, Point to)
{
    Point radii = {fabs(numbers[0]), fabs(numbers[1])}, from = path->pen;
    if (from.x == to.x && from.y == to.y)
        return;
    double c = cos(numbers[2] * M_PI / 180), s = sin(numbers[2] * M_PI / 180);
    Point step = {(from.x - to.x) / 2, (from.y - to.y) / 2};
    Point half = {(c * step.x + s * step.y) / radii.x, (c * step.y - s * step.x) / radii.y};
    double reach = hypot(half.x, half.y), growth = fmax(reach, 1);
    if (!isnormal(reach)) {
        path_line(path, to);
        return;
    }
    double angle = 2 * asin(reach / growth), way = numbers[SWEEP] != 0 ? 1 : -1;
    double depth = cos(angle / 2) / reach * (numbers[LARGE_ARC] != 0 ? -way : way);
    Point centre = {depth * half.y, -depth * half.x};
    Affine ellipse = {c * radii.x * growth, -s * radii.y * growth, (from.x + to.x) / 2,
                      s * radii.x * growth, c * radii.y * growth,  (from.y + to.y) / 2};
    path_arc(path, affine_compose(ellipse, (Affine){1, 0, centre.x, 0, 1, centre.y}),
             atan2(half.y / growth - centre.y, half.x / growth - centre.x),
             way * (numbers[LARGE_ARC] != 0 ? 2 * M_PI - angle : angle));
    path->steps.items[path->steps.count - 1].to = path->pen = to;
}

static void obey(Parser *parser, char command, bool is_relative, const double *numbers,
                 size_t count)
{
    Path *path = parser->path;
    Point origin = is_relative ? path->pen : (Point){0}, points[3] = {0};
    for (size_t i = 0; i < count / 2; i++)
        points[i] = (Point){origin.x + numbers[2 * i + count % 2],
                            origin.y + numbers[2 * i + count % 2 + 1]};
    bool mirrors = parser->last && strchr(command == 'S' ? "CS" : "QT", parser->last);
    Point mirrored = mirrors ? point_between(parser->control, path->pen, 2) : path->pen;
    if (command == 'M')
        path_move(path, points[0]);
    else if (command == 'L')
        path_line(path, points[0]);
    else if (command == 'H')
        path_line(path, (Point){origin.x + numbers[0], path->pen.y});
    else if (command == 'V')
        path_line(path, (Point){path->pen.x, origin.y + numbers[0]});
    else if (command == 'C')
        path_cubic(path, points[0], parser->control = points[1], points[2]);
    else if (command == 'S')
        path_cubic(path, mirrored, parser->control = points[0], points[1]);
    else if (command == 'Q')
        path_quadratic(path, parser->control = points[0], points[1]);
    else if (command == 'T')
        path_quadratic(path, parser->control = mirrored, points[0]);
    else if (command == 'A')
        add_arc(path, numbers, points[2]);
    else
        path_close(path);
    parser->last = command;
}

static clave_status refuse(const Parser *parser, const char *wanted)
{
    if (!*parser->at)
        return FAIL(CLAVE_ERROR_ARGUMENT, "the path ends where it needs %s", wanted);
    return FAIL(CLAVE_ERROR_ARGUMENT, "the path needs %s at character %zu, where it has '%.12s'",
                wanted, (size_t)(parser->at - parser->text) + 1, parser->at);
}

static void skip_separators(Parser *parser)
{
    parser->at += strspn(parser->at, " \t\r\n\f,");
}

/* An arc's flags are one digit each, and need no space after them. */
static clave_status read_number(Parser *parser, bool is_flag, double *number)
{
    skip_separators(parser);
    const char *after =
        decimal_parse(parser->at, is_flag && *parser->at ? parser->at + 1 : parser->end, number);
    if (after == parser->at || !isfinite(*number) || (is_flag && *number > 1))
        return refuse(parser, is_flag ? "an arc's flag, 0 or 1," : "a number");
    parser->at = after;
    return CLAVE_OK;
}

clave_status path_parse(Path *path, const char *text)
{
    Parser parser = {path, text, text, text + strlen(text)};
    char letter = 0;
    for (skip_separators(&parser); *parser.at; skip_separators(&parser)) {
        bool is_command = *parser.at >= 'A' && strchr(commands, *parser.at & ~' ');
        if (!letter && (*parser.at & ~' ') != 'M')
            return refuse(&parser, "a first move, such as M 10 10,");
        if (!is_command && (parser.last == 'Z' || !strchr("0123456789+-.", *parser.at)))
            return refuse(&parser, "one of the commands M L H V C S Q T A Z");
        if (is_command)
            letter = *parser.at++;
        else if (parser.last == 'M')
            letter = letter == 'm' ? 'l' : 'L';
        char command = (char)(letter & ~' ');
        size_t count = number_counts[strchr(commands, command) - commands];
        double numbers[MAX_NUMBERS] = {0};
        for (size_t i = 0; i < count; i++)
            TRY(read_number(&parser, command == 'A' && (i == LARGE_ARC || i == SWEEP),
                            &numbers[i]));
        obey(&parser, command, letter != command, numbers, count);
    }
    return CLAVE_OK;
}
