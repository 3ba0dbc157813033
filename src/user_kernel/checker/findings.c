/* Oclgrind's log, boiled down. A report there is a heading, then lines that begin with a tab:
 *
 *     Read-write data race at global memory address 0x1000000000000
 *         Kernel: total
 *         First entity:  Global(1,0,0) Local(1,0,0) Group(0,0,0)
 *         At line 3 (column 8) of total.cl:
 *         Second entity: ... */
#include "user_kernel/checker/findings.h"

#include "core/text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_FINDINGS = 10, LINE_CAPACITY = 1024 };

typedef struct SourceLocation {
    char file[LINE_CAPACITY], work_item[64];
    long line; /* 0 if unknown */
} SourceLocation;

typedef struct Finding {
    char heading[160], kernel[LINE_CAPACITY];
    SourceLocation places[2]; /* a race has two */
    size_t place_count, count;
} Finding;

typedef struct Findings {
    Finding kinds[MAX_FINDINGS];
    size_t kind_count, other_count, report_count;
    char fatal_error[160]; /* why Oclgrind gave up; or empty */
} Findings;

/* ---- Reading --------------------------------------------------------------------------------- */

static const char *after(const char *line, const char *marker)
{
    const char *found = strstr(line, marker);
    return found ? found + strlen(marker) : NULL;
}

/* Both kinds of race on a line are one mistake, as are all the indices past one array's end. An
 * address means nothing to the user. */
static void take_heading(Finding *report, const char *line)
{
    if (strstr(line, "data race"))
        line = strstr(line, "data race");
    if (strstr(line, "exceeds static array size"))
        line = "index past the end of an array";
    /* As images.cl reports these. */
    if (strstr(line, " address 0xc1a7e"))
        line = strstr(line, "0xc1a7e1") ? "invalid write outside an image"
                                        : "invalid read outside an image, with no sampler";
    const char *address = strstr(line, " address 0x");
    int length = (int)(address ? (size_t)(address - line) : strlen(line));
    *report = (Finding){.count = 1};
    snprintf(report->heading, sizeof report->heading, "%.*s", length, line);
    if (islower((unsigned char)report->heading[1]))
        report->heading[0] = (char)tolower((unsigned char)report->heading[0]);
}

static void take_detail(Finding *report, const char *line)
{
    SourceLocation *place = &report->places[report->place_count > 0];
    const char *text;
    if (strncmp(line, "\tKernel:", strlen("\tKernel:")) == 0) {
        text = after(line, ":");
        snprintf(report->kernel, sizeof report->kernel, "%s", text + strspn(text, " "));
    } else if ((text = after(line, " Global("))) {
        snprintf(place->work_item, sizeof place->work_item, "%.*s", (int)strcspn(text, ")"), text);
    } else if ((text = after(line, "\tAt line ")) && after(text, ") of ")) {
        place->line = strtol(text, NULL, 10);
        text = after(text, ") of ");
        snprintf(place->file, sizeof place->file, "%.*s", (int)strlen(text) - 1, text);
        report->place_count++;
    }
}

static bool is_same_line(const SourceLocation *a, const SourceLocation *b)
{
    return a->line == b->line && strcmp(a->file, b->file) == 0;
}

/* Of two such as "6,1,0", with the last dimension counting most. */
static bool is_earlier(const char *work_item, const char *other)
{
    const char *next = strchr(work_item, ','), *other_next = strchr(other, ',');
    if (next && other_next && strcmp(next, other_next) != 0)
        return is_earlier(next + 1, other_next + 1);
    return strtol(work_item, NULL, 10) < strtol(other, NULL, 10);
}

static bool comes_before(const SourceLocation *a, const SourceLocation *b)
{
    return a->line != b->line ? a->line < b->line : is_earlier(a->work_item, b->work_item);
}

/* Oclgrind's threads report in any order, so each kind keeps its earliest work-item. */
static void add_report(Findings *findings, Finding *report)
{
    if (report->place_count > 1 && comes_before(&report->places[1], &report->places[0])) {
        SourceLocation first = report->places[1];
        report->places[1] = report->places[0];
        report->places[0] = first;
    }
    for (Finding *kind = findings->kinds; kind < findings->kinds + findings->kind_count; kind++)
        if (strcmp(kind->heading, report->heading) == 0 &&
            is_same_line(&kind->places[0], &report->places[0]) &&
            is_same_line(&kind->places[1], &report->places[1])) {
            kind->count++;
            if (is_earlier(report->places[0].work_item, kind->places[0].work_item))
                memcpy(kind->places, report->places, sizeof kind->places);
            return;
        }
    if (findings->kind_count < MAX_FINDINGS)
        findings->kinds[findings->kind_count++] = *report;
    else
        findings->other_count++;
}

/* Clave's own kernels, and copies to the host, are none of the user's business. */
static void read_log(FILE *log, const char *kernel, Findings *findings)
{
    Finding report = {0};
    rewind(log);
    for (bool has_more = true; has_more;) {
        char line[LINE_CAPACITY] = "";
        has_more = fgets(line, sizeof line, log);
        line[strcspn(line, "\n")] = '\0';
        if (*line == '\t') {
            take_detail(&report, line);
        } else if (*line || !has_more) {
            if (after(report.heading, "OCLGRIND FATAL ERROR"))
                snprintf(findings->fatal_error, sizeof findings->fatal_error, "%.150s", line);
            findings->report_count += report.count;
            if (strcmp(report.kernel, kernel) == 0)
                add_report(findings, &report);
            take_heading(&report, line);
        }
    }
}

/* ---- Telling --------------------------------------------------------------------------------- */

/* Oclgrind's compiler drops from an absolute path the folders that it shares with the current one.
 * NULL for a file that only the compiler saw. */
static const SourceFile *file_of(const Expansion *expansion, const SourceLocation *place)
{
    const char *wanted =
        place->line && strcmp(place->file, "input.cl") != 0 ? place->file : expansion->name;
    const SourceFile *found = NULL;
    for (size_t i = expansion->files.count; i-- > 0;) {
        const SourceFile *file = &expansion->files.items[i];
        size_t length = strlen(file->name), dropped = length - strlen(wanted);
        if (strcmp(file->name, wanted) == 0)
            return file;
        if (dropped < length && file->name[dropped - 1] == '/' &&
            strcmp(file->name + dropped, wanted) == 0)
            found = file;
    }
    return found;
}

static void add_place(Text *text, const Expansion *expansion, const SourceLocation *place)
{
    const SourceFile *file = file_of(expansion, place);
    text_add(text, "%s", file ? file->name : place->file);
    if (place->line)
        text_add(text, ":%ld", place->line);
}

/* Oclgrind's own quotation goes astray after an include. */
static void add_source_line(Text *text, const Expansion *expansion, const SourceLocation *place)
{
    const SourceFile *file = file_of(expansion, place);
    if (!place->line || !file)
        return;
    const char *line = file->text;
    for (long number = 1; number < place->line && strchr(line, '\n'); number++)
        line = strchr(line, '\n') + 1;
    line += strspn(line, " \t");
    text_add(text, "%6ld | ", place->line);
    /* A terminal would obey the control codes in a comment. */
    for (; *line && *line != '\n'; line++)
        text_append(text, (unsigned char)*line < ' ' ? " " : line, 1);
    text_add(text, "\n");
}

static void add_finding(Text *text, const Expansion *expansion, const Finding *finding,
                        bool is_complete)
{
    const SourceLocation *first = &finding->places[0], *second = &finding->places[1];
    bool has_two_lines = second->line && !is_same_line(first, second);
    add_place(text, expansion, first);
    text_add(text, ": %s%s", finding->heading, has_two_lines ? ", with " : "");
    if (has_two_lines)
        add_place(text, expansion, second);
    if (*second->work_item)
        text_add(text, ", between work-items (%s) and (%s)", first->work_item, second->work_item);
    else if (*first->work_item)
        text_add(text, ", by work-item (%s)", first->work_item);
    if (finding->count > 1)
        text_add(text, "; %zu times%s", finding->count, is_complete ? "" : " or more");
    text_add(text, "\n");
    add_source_line(text, expansion, first);
    if (has_two_lines)
        add_source_line(text, expansion, second);
}

static int compare_lines(const void *a, const void *b)
{
    const Finding *left = a, *right = b;
    long difference = left->places[0].line - right->places[0].line;
    return difference ? (difference > 0) - (difference < 0) : strcmp(left->heading, right->heading);
}

clave_verdict findings_read(Arena *arena, FILE *log, const Expansion *expansion, const char *kernel)
{
    Findings *findings = ARENA_NEW(arena, Findings, 1);
    read_log(log, kernel, findings);
    if (*findings->fatal_error)
        return (clave_verdict){
            text_format(arena, "Oclgrind cannot simulate '%s': %s", kernel, findings->fatal_error),
            ""};
    size_t count = findings->kind_count;
    if (count == 0)
        return (clave_verdict){.findings = ""};
    qsort(findings->kinds, count, sizeof *findings->kinds, compare_lines);
    Text text = {arena};
    for (size_t i = 0; i < count; i++)
        add_finding(&text, expansion, &findings->kinds[i],
                    findings->report_count < MAX_OCLGRIND_REPORTS);
    return (clave_verdict){
        .findings = text_string(&text),
        text_format(arena, "%zu problem%s in '%s'%s", count, count == 1 ? "" : "s", kernel,
                    findings->other_count ? ", and more that are not shown" : "")};
}
