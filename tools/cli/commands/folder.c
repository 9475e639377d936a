#include "commands/folder.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "io/formats.h"

typedef struct Item {
    const char *in;
    char *out;
    bool failed;
} Item;

/* --output-format changes the extension. NULL after a failure. */
static char *output_path(const char *folder, const char *in, const OutputOptions *options)
{
    const char *slash = strrchr(in, '/'), *name = slash ? slash + 1 : in, *old = file_extension(in);
    const int kept = (int)(strlen(name) - (options->format && *old ? strlen(old) + 1 : 0));
    char *path;
    if (asprintf(&path, "%s%s%.*s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", kept, name,
                 options->format ? "." : "", options->format ? output_extension(in, options) : "") >= 0)
        return path;
    fail("out of memory");
    return NULL;
}

static int compare_outputs(const void *a, const void *b)
{
    return strcmp(((const Item *)a)->out, ((const Item *)b)->out);
}

/* The second would pass for finished. */
static bool check_names(const Item *items, size_t count)
{
    Item *sorted = allocate(count, sizeof *sorted);
    bool distinct = sorted != NULL;
    if (sorted)
        qsort(memcpy(sorted, items, count * sizeof *items), count, sizeof *sorted, compare_outputs);
    for (size_t i = 1; distinct && i < count; i++)
        distinct = compare_outputs(&sorted[i - 1], &sorted[i]) != 0 ||
                   fail_usage("%s and %s would both become %s; give them different folders", sorted[i - 1].in,
                              sorted[i].in, sorted[i].out);
    free(sorted);
    return distinct;
}

static bool list_items(Item *items, const OperandList *inputs, const char *folder,
                       const OutputOptions *options)
{
    if (!folder[0])
        return fail_usage("--output-dir needs the name of a folder");
    for (size_t i = 0; i < inputs->count; i++) {
        const char *in = items[i].in = inputs->texts[i];
        if (strcmp(in, "-") == 0)
            return fail_usage("standard input has no name to be written under in --output-dir");
        if (!(items[i].out = output_path(folder, in, options)))
            return false;
        (void)input_protect(in);
    }
    return check_names(items, inputs->count);
}

static bool make_folder(const char *folder)
{
    char *path = strdup(folder);
    if (!path)
        return fail("out of memory");
    for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
        *slash = 0;
        (void)mkdir(path, 0777);
    }
    free(path);
    struct stat status;
    if (mkdir(folder, 0777) != 0 && errno != EEXIST)
        return fail("cannot create the folder %s: %s", folder, strerror(errno));
    return (stat(folder, &status) == 0 && S_ISDIR(status.st_mode)) || fail("%s is no folder", folder);
}

/* An output gets its name only when it is complete. */
static bool is_finished(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISREG(status.st_mode) && status.st_size > 0 && !path_is_input(path);
}

static bool convert_items(Item *items, size_t count, bool overwrite, FileConversion convert, void *opaque)
{
    size_t skipped = 0, failed = 0;
    for (size_t i = 0; i < count; i++) {
        const bool skips = !overwrite && is_finished(items[i].out);
        note("[%zu/%zu] %s%s", i + 1, count, skips ? items[i].out : items[i].in,
             skips ? " exists, and is skipped; -y makes it again." : "");
        skipped += skips;
        failed += items[i].failed = !skips && !convert(opaque, items[i].in, items[i].out);
    }
    note("%zu converted, %zu skipped, %zu failed.", count - skipped - failed, skipped, failed);
    for (size_t i = 0; i < count; i++) {
        if (items[i].failed)
            fail("%s was not converted", items[i].in);
    }
    return failed == 0;
}

bool convert_into_folder(const OperandList *inputs, const char *folder, const OutputOptions *options,
                         FileConversion convert, void *opaque)
{
    Item *items = allocate(inputs->count, sizeof *items);
    const bool converted = items && list_items(items, inputs, folder, options) && make_folder(folder) &&
                           convert_items(items, inputs->count, options->overwrite, convert, opaque);
    for (size_t i = 0; items && i < inputs->count; i++)
        free(items[i].out);
    free(items);
    return converted;
}
