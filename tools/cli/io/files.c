#include "io/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "console/report.h"

enum { PIPE_BYTES = 1 << 20, MAX_UNFINISHED = 4, MAX_STEM = 200, NAME_ATTEMPTS = 100, MAX_LINKS = 40 };

typedef struct FileIdentity {
    dev_t device;
    ino_t inode;
} FileIdentity;

static struct {
    pthread_mutex_t lock;
    FileIdentity *files;
    size_t count, capacity;
} inputs = {PTHREAD_MUTEX_INITIALIZER};

/* Whoever takes a name out of its slot owns it: the signal handler, or output_close(). */
static _Atomic(char *) unfinished[MAX_UNFINISHED];

static void remove_unfinished(int signal_number)
{
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        const char *path = atomic_exchange(&unfinished[i], NULL);
        if (path)
            unlink(path);
    }
    (void)signal(signal_number, SIG_DFL);
    (void)raise(signal_number);
}

void files_handle_signals(void)
{
    static const int fatal[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    for (size_t i = 0; i < COUNT(fatal); i++) {
        struct sigaction action;
        /* What nohup or a shell has chosen to ignore stays ignored. */
        if (sigaction(fatal[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN) {
            action.sa_handler = remove_unfinished;
            sigfillset(&action.sa_mask);
            sigaction(fatal[i], &action, NULL);
        }
    }
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);
}

static bool exchange_unfinished(char *from, char *to)
{
    for (int i = 0; i < MAX_UNFINISHED; i++) {
        char *expected = from;
        if (atomic_compare_exchange_strong(&unfinished[i], &expected, to))
            return true;
    }
    return false;
}

static bool protect(const struct stat *status)
{
    pthread_mutex_lock(&inputs.lock);
    if (inputs.count == inputs.capacity) {
        FileIdentity *grown = realloc(inputs.files, (2 * inputs.capacity + 4) * sizeof *grown);
        if (grown) {
            inputs.files = grown;
            inputs.capacity = 2 * inputs.capacity + 4;
        }
    }
    const bool has_room = inputs.count < inputs.capacity;
    if (has_room)
        inputs.files[inputs.count++] = (FileIdentity){status->st_dev, status->st_ino};
    pthread_mutex_unlock(&inputs.lock);
    return has_room || fail("out of memory");
}

/* A socket or a terminal carries two separate streams, one each way. */
static bool is_input(const struct stat *status)
{
    if (S_ISSOCK(status->st_mode) || S_ISCHR(status->st_mode))
        return false;
    bool found = false;
    pthread_mutex_lock(&inputs.lock);
    for (size_t i = 0; i < inputs.count && !found; i++)
        found = inputs.files[i].device == status->st_dev && inputs.files[i].inode == status->st_ino;
    pthread_mutex_unlock(&inputs.lock);
    return found;
}

bool path_is_input(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && is_input(&status);
}

bool input_protect(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && protect(&status);
}

/* A frame passes a pipe of the default size in dozens of pieces, each with a switch between the processes. */
static void widen_pipe(FILE *file)
{
#ifdef F_SETPIPE_SZ
    (void)fcntl(fileno(file), F_SETPIPE_SZ, PIPE_BYTES);
#else
    (void)file;
#endif
}

static bool check_input(FILE *file, const char *path)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0)
        return fail("cannot read %s: %s", path, strerror(errno));
    if (S_ISDIR(status.st_mode))
        return fail("%s is a folder; name numbered images by a pattern such as %s/%%04d.png", path, path);
    if (isatty(fileno(file)))
        return fail_usage("the input is a terminal; name a file, or pipe video in");
    if (!protect(&status))
        return false;
    /* Every command may print results there. */
    return fstat(STDOUT_FILENO, &status) != 0 || !is_input(&status) ||
           fail("standard output is the input; write the output to another file");
}

FILE *input_open(const char *path)
{
    FILE *file = strcmp(path, "-") == 0 ? stdin : fopen(path, "rbe");
    if (!file) {
        fail("cannot open %s: %s", path, strerror(errno));
        return NULL;
    }
    if (!check_input(file, path)) {
        input_close(file);
        return NULL;
    }
    widen_pipe(file);
    return file;
}

void input_close(FILE *file)
{
    if (file != stdin)
        (void)fclose(file);
}

int64_t input_remaining(FILE *file)
{
    struct stat status;
    if (fstat(fileno(file), &status) != 0 || !S_ISREG(status.st_mode))
        return -1;
    const off_t position = ftello(file);
    return position < 0 ? -1 : status.st_size - position;
}

/* C promises one byte of pushback; glibc, musl and the BSDs give at least the four used here. */
size_t input_peek(FILE *file, char *bytes, size_t size)
{
    const size_t got = fread(bytes, 1, size, file);
    for (size_t i = got; i > 0; i--)
        (void)ungetc((unsigned char)bytes[i - 1], file);
    return got;
}

static bool fail_exists(const char *path)
{
    return fail("%s exists; give -y to replace it", path);
}

bool output_check(const char *path, bool overwrite)
{
    const bool is_stdout = strcmp(path, "-") == 0;
    struct stat status;
    if ((is_stdout ? fstat(STDOUT_FILENO, &status) : stat(path, &status)) != 0)
        return true;
    if (is_stdout && isatty(STDOUT_FILENO))
        return fail_usage("standard output is a terminal; name a file, or pipe the video on");
    if (S_ISDIR(status.st_mode))
        return fail("%s is a folder; name a file in it", path);
    if (is_input(&status))
        return fail("%s is the input; write the output to another file",
                    is_stdout ? "standard output" : path);
    if (is_stdout || !S_ISREG(status.st_mode))
        return true;
    if (!overwrite)
        return fail_exists(path);
    return access(path, W_OK) == 0 || fail("cannot replace %s: %s", path, strerror(errno));
}

/* Beside the target, because a rename cannot cross file systems. Leaves errno set after a failure. */
static FILE *open_temporary(OutputFile *output)
{
    const char *slash = strrchr(output->target, '/'), *stem = slash ? slash + 1 : output->target;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        char *path;
        if (asprintf(&path, "%.*s%.*s.%ld-%d.partial", (int)(stem - output->target), output->target, MAX_STEM,
                     stem, (long)getpid(), attempt) < 0)
            return NULL;
        FILE *file = fopen(path, "wbxe");
        if (file) {
            output->temporary = path;
            exchange_unfinished(NULL, path);
            return file;
        }
        const int error = errno;
        free(path);
        errno = error;
        if (error != EEXIST)
            break;
    }
    return NULL;
}

/* Unlike realpath(), also for a link to a file that does not exist yet. Leaves errno set after a failure. */
static char *follow_links(const char *path)
{
    char *current = strdup(path), link[PATH_MAX];
    ssize_t length;
    for (int links = 0; current && (length = readlink(current, link, sizeof link)) > 0; links++) {
        const char *slash = link[0] == '/' ? NULL : strrchr(current, '/');
        char *next;
        if (links == MAX_LINKS || asprintf(&next, "%.*s%.*s", slash ? (int)(slash + 1 - current) : 0, current,
                                           (int)length, link) < 0)
            next = NULL;
        free(current);
        current = next;
        errno = links == MAX_LINKS ? ELOOP : ENOMEM;
    }
    return current;
}

/* With its folder's real path. NULL if that does not exist. */
static char *place_of(const char *path)
{
    char *target = follow_links(strcmp(path, "-") == 0 ? "/dev/stdout" : path), *place = NULL;
    char *slash = target ? strrchr(target, '/') : NULL, folder[PATH_MAX];
    if (slash)
        *slash = '\0';
    if (target &&
        realpath(!slash            ? "."
                 : slash == target ? "/"
                                   : target,
                 folder) &&
        asprintf(&place, "%s/%s", folder, slash ? slash + 1 : target) < 0)
        place = NULL;
    free(target);
    return place;
}

bool outputs_coincide(const char *first, const char *second)
{
    char *a = place_of(first), *b = place_of(second);
    const bool coincide = strcmp(first, second) == 0 || (a && b && strcmp(a, b) == 0);
    free(a);
    free(b);
    return coincide;
}

static FILE *open_named(OutputFile *output, const char *path)
{
    struct stat old;
    const bool exists = stat(path, &old) == 0;
    if (exists && !S_ISREG(old.st_mode))
        return fopen(path, "wbe");
    /* A symbolic link stays one, and what it points to is replaced. */
    output->target = follow_links(path);
    FILE *file = output->target ? open_temporary(output) : NULL;
    if (file && exists)
        (void)fchmod(fileno(file), old.st_mode & 0777);
    return file;
}

OutputFile *output_open(const char *path, bool overwrite)
{
    if (strcmp(path, "/dev/stdout") == 0)
        path = "-";
    OutputFile *output = output_check(path, overwrite) ? allocate(1, sizeof *output) : NULL;
    if (!output)
        return NULL;
    const bool is_stdout = strcmp(path, "-") == 0;
    output->name = is_stdout ? "standard output" : path;
    output->overwrite = overwrite;
    output->file = is_stdout ? stdout : open_named(output, path);
    if (!output->file) {
        fail("cannot create %s: %s", path, strerror(errno));
        output_close(output, false);
        return NULL;
    }
    widen_pipe(output->file);
    return output;
}

bool output_leads_nowhere(const OutputFile *output)
{
    struct stat status, null;
    return fstat(fileno(output->file), &status) == 0 && S_ISCHR(status.st_mode) &&
           stat("/dev/null", &null) == 0 && status.st_rdev == null.st_rdev;
}

bool output_fail(const OutputFile *output, int error)
{
    return fail("cannot write %s: %s", output->name,
                error == EPIPE ? "the program at the other end closed the pipe" : strerror(error));
}

bool output_write(OutputFile *output, const void *bytes, size_t size)
{
    return fwrite(bytes, 1, size, output->file) == size || output_fail(output, errno);
}

static bool give_name(const OutputFile *output)
{
    struct stat status;
    if (!output->overwrite && stat(output->target, &status) == 0)
        return fail_exists(output->name);
    return rename(output->temporary, output->target) == 0 || output_fail(output, errno);
}

bool output_close(OutputFile *output, bool keep)
{
    if (!output)
        return false;
    if (output->file && (output->file == stdout ? fflush(stdout) : fclose(output->file)) != 0 && keep)
        keep = output_fail(output, errno);
    if (output->temporary) {
        keep = keep && give_name(output);
        if (!keep)
            unlink(output->temporary);
        if (exchange_unfinished(output->temporary, NULL))
            free(output->temporary);
    }
    free(output->target);
    free(output);
    return keep;
}
