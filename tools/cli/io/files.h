/* Opening files safely. An output is written under a temporary name and gets its own only when it is
 * complete, so a failure or a signal leaves nothing behind, and an old file stays until then. Any thread. */
#ifndef CLI_IO_FILES_H
#define CLI_IO_FILES_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* Makes fatal signals remove unfinished files, and closed pipes and size limits fail the write. */
void files_handle_signals(void);

/* Opens `path`, or standard input for "-", and protects it. NULL after a failure. */
FILE *input_open(const char *path);
void input_close(FILE *file);
/* No output may replace this file. False, without a message, if it does not exist. */
bool input_protect(const char *path);
bool path_is_input(const char *path);
/* The bytes from here to the end of a regular file; -1 for anything else. */
int64_t input_remaining(FILE *file);
/* Copies up to `size` of the next bytes, at most 4, and leaves them to be read. Returns how many. */
size_t input_peek(FILE *file, char *bytes, size_t size);

typedef struct OutputFile {
    FILE *file;
    const char *name; /* for messages */
    char *temporary;  /* where the bytes go for now; NULL for pipes and devices, which are written directly */
    char *target;
    bool overwrite;
} OutputFile;

/* Whether output_open() would accept `path`: it is no input, and it is new unless `overwrite` is set. */
bool output_check(const char *path, bool overwrite);
/* Whether two names lead to one place, which need not exist yet. */
bool outputs_coincide(const char *first, const char *second);
/* "-" is standard output. Open the inputs first. NULL after a failure. `path` must outlive the file. */
OutputFile *output_open(const char *path, bool overwrite);
/* Whether it is /dev/null, by any name. */
bool output_leads_nowhere(const OutputFile *output);
bool output_write(OutputFile *output, const void *bytes, size_t size);
/* Reports `error`, an errno value, as a failure to write. Returns false. */
bool output_fail(const OutputFile *output, int error);
/* With `keep`, gives the file its name; else removes it. Frees `output`, and accepts NULL. True if kept. */
bool output_close(OutputFile *output, bool keep);

#endif
