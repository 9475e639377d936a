#include "io/cut_list.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "args/scan.h"
#include "args/times.h"
#include "console/report.h"

enum { MOST_BYTES = 8 << 20, SHOWN_BYTES = 60 };
static const int64_t most_frames = 1000000000000;
static const char digits[] = "0123456789", byte_order_mark[] = "\xEF\xBB\xBF", scene_column[] = "Start Frame";

/* What a heading says that bare numbers count. */
typedef enum Unit { UNIT_UNSTATED, UNIT_FRAMES, UNIT_SECONDS } Unit;

typedef struct Parser {
    const char *name;
    CutList *list;
    char *rest; /* NULL after the last line */
    int line;
    Unit unit;
    bool has_bare_decimals; /* times that nothing but their point marks as such */
} Parser;

/* NULL at the end. */
static char *next_line(Parser *parser)
{
    char *line = parser->rest;
    if (!line)
        return NULL;
    char *end = line + strcspn(line, "\r\n");
    parser->rest = *end ? end + 1 + (end[0] == '\r' && end[1] == '\n') : NULL;
    *end = 0;
    parser->line++;
    return line;
}

static bool refuse(const Parser *parser, const char *text, const char *problem)
{
    return fail("%s, line %d: '%.*s' %s", parser->name, parser->line, SHOWN_BYTES, text, problem);
}

static bool add(CutPlaces *places, double place)
{
    if (places->count == places->capacity) {
        double *grown = realloc(places->at, (2 * places->capacity + 64) * sizeof *grown);
        if (!grown)
            return fail("out of memory");
        *places = (CutPlaces){grown, places->count, 2 * places->capacity + 64};
    }
    places->at[places->count++] = place;
    return true;
}

/* As a spreadsheet may show a whole number: 1234, 1,234, 1.234, 1 234 or 1234.00. */
static bool read_cell(const char *at, int64_t *number)
{
    if (!scan_integer(&at, most_frames, number))
        return false;
    for (int64_t group; *at && strchr(",.' ", *at) && strspn(at + 1, digits) == 3 && *number < most_frames;) {
        at++;
        *number = scan_integer(&at, 999, &group) ? *number * 1000 + group : 0;
    }
    return !*at || (strchr(",.", *at) && at[1] && !at[1 + strspn(at + 1, "0")]);
}

/* A plain list. */

static bool is_whole_number(const char *text)
{
    return text[0] && !text[strspn(text, digits)];
}

static bool add_entry(Parser *parser, const char *text)
{
    const char *at = text;
    int64_t frame;
    double seconds;
    const bool is_bare = !text[strspn(text, "0123456789.,")];
    if (is_bare && parser->unit == UNIT_FRAMES)
        return read_cell(text, &frame) ? add(&parser->list->frames, (double)frame)
                                       : refuse(parser, text, "is no frame number, as the heading says");
    if (is_whole_number(text) && parser->unit == UNIT_UNSTATED)
        return scan_integer(&at, most_frames, &frame)
                   ? add(&parser->list->frames, (double)frame)
                   : refuse(parser, text, "is too high for a frame number");
    parser->has_bare_decimals |= is_bare;
    return time_read(text, &seconds)
               ? add(&parser->list->times, seconds)
               : refuse(parser, text,
                        "is no frame number, and no time such as 12.5s or 1:02:03.5; begin comments with #");
}

/* Commas in it may part entries, or mark the decimals of one time. */
static bool add_word(Parser *parser, char *word)
{
    word += strspn(word, ",");
    for (size_t length = strlen(word); length && word[length - 1] == ',';)
        word[--length] = 0;
    const char *comma = word + strspn(word, digits);
    double seconds;
    if (*comma == ',' && is_whole_number(comma + 1) && parser->unit != UNIT_SECONDS)
        return refuse(parser, word,
                      "may be two frames, one frame or a time; put a space after the comma, leave it out, or "
                      "write a point");
    if (time_read(word, &seconds))
        return add_entry(parser, word);
    for (const char *entry; (entry = strsep(&word, ","));) {
        if (*entry && !add_entry(parser, entry))
            return false;
    }
    return true;
}

static size_t entry_count(const CutList *list)
{
    return list->frames.count + list->times.count;
}

static bool is_title(const char *line)
{
    return !strpbrk(line, digits) && strpbrk(line, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ");
}

static bool add_line(Parser *parser, char *line)
{
    line[strcspn(line, "#")] = 0;
    /* An encoder's list of key frames, as PySceneDetect's save-qp writes it: "30 I -1". */
    char *type = line + strspn(line, digits);
    if (type > line && type[0] == ' ' && type[1] && strchr("IK", type[1]) && (!type[2] || type[2] == ' '))
        *type = 0;
    if (!entry_count(parser->list) && parser->unit == UNIT_UNSTATED && is_title(line)) {
        if (strcasestr(line, "frame"))
            parser->unit = UNIT_FRAMES;
        else if (strcasestr(line, "second") || strcasestr(line, "time"))
            parser->unit = UNIT_SECONDS;
        return true;
    }
    for (char *word; (word = strsep(&line, " \t;\"'[]"));) {
        if (!add_word(parser, word))
            return false;
    }
    return true;
}

/* Other detectors write the first and the last frame of each shot on a line. */
static bool parse_plain_list(Parser *parser)
{
    size_t rows = 0, columns = 0;
    bool is_table = true;
    for (char *line; (line = next_line(parser));) {
        const size_t before = entry_count(parser->list);
        if (!add_line(parser, line))
            return false;
        const size_t added = entry_count(parser->list) - before;
        is_table &= !added || !rows || added == columns;
        columns = added ? added : columns;
        rows += added > 0;
    }
    if (is_table && rows > 1 && columns > 1)
        return fail(
            "%s is a table of %zu columns; keep only that with the first frames of shots, or name it '%s'",
            parser->name, columns, scene_column);
    if (parser->has_bare_decimals && parser->list->frames.count)
        warning("%s has whole numbers, which count as frames, beside decimals, which count as seconds; write "
                "whole seconds like 5s",
                parser->name);
    return true;
}

/* PySceneDetect's table of scenes. */

/* Takes the next cell off `*rest`, without its quotes and the spaces around it. NULL after the last. */
static char *next_cell(char **rest, char delimiter)
{
    char *cell = *rest, *to = cell, *from = cell;
    if (!cell)
        return NULL;
    for (bool quoted = false; *from && (quoted || *from != delimiter); from++) {
        quoted ^= *from == '"';
        if (*from != '"' && (to > cell || !isspace((unsigned char)*from)))
            *to++ = *from;
    }
    *rest = *from ? from + 1 : NULL;
    while (to > cell && isspace((unsigned char)to[-1]))
        to--;
    *to = 0;
    return cell;
}

static bool add_scene(Parser *parser, char *line, char delimiter, int column)
{
    if (!line[strspn(line, ",; \t\"")] || line[0] == '#')
        return true;
    const char *cell = next_cell(&line, delimiter);
    for (int i = 0; cell && i < column; i++)
        cell = next_cell(&line, delimiter);
    int64_t frame;
    if (cell && read_cell(cell, &frame))
        return add(&parser->list->frames, (double)frame);
    return (cell && strcasecmp(cell, scene_column) == 0) ||
           refuse(parser, cell ? cell : "", "in the column Start Frame is no frame number");
}

/* It counts frames from 1, but before its version 0.6 from 0. */
static void count_from_zero(CutPlaces *frames)
{
    for (size_t i = 0; i < frames->count; i++) {
        if (frames->at[i] == 0)
            return;
    }
    for (size_t i = 0; i < frames->count; i++)
        frames->at[i]--;
}

/* The first line that is no comment and names the column; NULL if there is none. */
static const char *find_scene_header(const char *text)
{
    for (const char *name = text; (name = strcasestr(name, scene_column)); name++) {
        const char *line = name;
        while (line > text && !strchr("\r\n#", line[-1]))
            line--;
        const char *after = name + strlen(scene_column);
        if ((line == text || line[-1] != '#') && strchr(",;\t\r\n", after[strspn(after, " \"")]))
            return line;
        name = after + strcspn(after, "\r\n") - 1;
    }
    return NULL;
}

static bool parse_scene_table(Parser *parser, const char *header)
{
    char *line = next_line(parser);
    while (line && line != header)
        line = next_line(parser);
    const char *first_delimiter = strpbrk(header, ",;\t");
    const char delimiter = first_delimiter ? *first_delimiter : ';';
    int column = 0;
    for (const char *cell; (cell = next_cell(&line, delimiter)) && strcasecmp(cell, scene_column) != 0;)
        column++;
    while ((line = next_line(parser))) {
        if (!add_scene(parser, line, delimiter, column))
            return false;
    }
    count_from_zero(&parser->list->frames);
    return true;
}

static int compare_places(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

static void sort(CutPlaces *places)
{
    if (places->count)
        qsort(places->at, places->count, sizeof *places->at, compare_places);
}

bool cut_list_parse(const char *name, char *text, CutList *list)
{
    const size_t mark =
        strncmp(text, byte_order_mark, strlen(byte_order_mark)) == 0 ? strlen(byte_order_mark) : 0;
    Parser parser = {name, list, text + mark};
    const char *header = find_scene_header(parser.rest);
    if (!(header ? parse_scene_table(&parser, header) : parse_plain_list(&parser)))
        return false;
    if (!entry_count(list))
        note("%s lists no cuts, so there will be none.", name);
    sort(&list->frames);
    sort(&list->times);
    return true;
}

bool cut_list_read(const char *path, CutList *list)
{
    FILE *file = input_open(path);
    char *text = file ? allocate(1, MOST_BYTES + 2) : NULL;
    const size_t size = text ? fread(text, 1, MOST_BYTES + 1, file) : 0;
    const bool is_read =
        text && (!ferror(file) || fail("cannot read %s: %s", path, strerror(errno))) &&
        (size <= MOST_BYTES ||
         fail("%s is too large for a list of cuts; the limit is %d MiB", path, MOST_BYTES >> 20)) &&
        (strlen(text) == size ||
         fail("%s is no list of cuts in UTF-8; if it is UTF-16, save it as UTF-8", path)) &&
        cut_list_parse(path, text, list);
    free(text);
    if (file)
        input_close(file);
    return is_read;
}

void cut_list_free(CutList *list)
{
    free(list->frames.at);
    free(list->times.at);
}

static size_t count_until(const CutPlaces *places, double until)
{
    size_t low = 0, high = places->count;
    while (low < high) {
        const size_t middle = (low + high) / 2;
        if (places->at[middle] <= until)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

size_t cuts_within(const CutPlaces *places, double after, double until)
{
    return count_until(places, until) - count_until(places, after);
}

bool cut_list_write_title(OutputFile *output)
{
    static const char title[] = "# The first frames of shots, counted from 0.\n";
    return output_write(output, title, strlen(title));
}

bool cut_list_write(OutputFile *output, int64_t frame, double seconds)
{
    char line[2 * TIME_BYTES], time[TIME_BYTES];
    const int length =
        frame < 0 ? snprintf(line, sizeof line, "%s\n", time_print(seconds, time))
                  : snprintf(line, sizeof line, "%" PRId64 "%s%s\n", frame, seconds < 0 ? "" : "  # ",
                             seconds < 0 ? "" : time_print(seconds, time));
    return output_write(output, line, (size_t)length);
}
