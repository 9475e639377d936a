#include "io/pattern.h"

#include <dirent.h>
#include <inttypes.h>
#include <string.h>

#include "args/scan.h"
#include "io/container.h"

bool pattern_parse(const char *text, Pattern *pattern)
{
    const char *slash = strrchr(text, '/');
    *pattern = (Pattern){.text = text, .stem = slash ? slash + 1 : text};
    for (const char *at = pattern->stem; (at = strchr(at, '%')); at++) {
        const char *end = at + 1;
        int64_t digits = 0;
        (void)scan_integer(&end, MAX_DIGITS, &digits);
        if (*end == 'd') {
            pattern->number = at;
            pattern->suffix = end + 1;
            pattern->digits = (int)digits;
            return true;
        }
    }
    return false;
}

const char *pattern_path(Pattern *pattern, int64_t number)
{
    (void)snprintf(pattern->path, sizeof pattern->path, "%.*s%0*" PRId64 "%s",
                   (int)(pattern->number - pattern->text), pattern->text, pattern->digits, number,
                   pattern->suffix);
    return pattern->path;
}

bool is_sequence_pattern(const char *path)
{
    const FileKind kind = file_kind_of(path);
    Pattern pattern;
    return (kind == KIND_PNM || kind == KIND_IMAGE || kind == KIND_RAW || kind == KIND_FLO ||
            kind == KIND_NPY || container_names_image(path)) &&
           pattern_parse(path, &pattern);
}

static bool pattern_matches(Pattern *pattern, const char *name, int64_t *number)
{
    const size_t prefix = (size_t)(pattern->number - pattern->stem);
    if (strncmp(name, pattern->stem, prefix) != 0)
        return false;
    const char *digits = name + prefix;
    return scan_integer(&digits, INT64_MAX / 2, number) &&
           strcmp(pattern_path(pattern, *number) + (pattern->stem - pattern->text), name) == 0;
}

bool pattern_visit(Pattern *pattern, void (*visit)(void *opaque, const char *path, int64_t number),
                   void *opaque)
{
    (void)snprintf(pattern->path, sizeof pattern->path, "%.*s.", (int)(pattern->stem - pattern->text),
                   pattern->text);
    DIR *folder = opendir(pattern->path);
    if (!folder)
        return false;
    int64_t number;
    for (const struct dirent *entry; (entry = readdir(folder));) {
        if (pattern_matches(pattern, entry->d_name, &number))
            visit(opaque, pattern->path, number);
    }
    closedir(folder);
    return true;
}
