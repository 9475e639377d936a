#include "console/progress.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <time.h>
#include <unistd.h>

#include "console/report.h"

enum { BAR_WIDTH = 24 };
static const double redraw_seconds = 0.1;

static struct {
    bool enabled;
    bool visible; /* guarded by the lock of stderr */
    int64_t total;
    double started, drawn;
} bar;

double seconds_now(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

void progress_start(int64_t total)
{
    const char *terminal = getenv("TERM");
    bar.enabled = !report_is_quiet() && isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0);
    bar.total = total;
    bar.started = seconds_now();
    bar.drawn = 0;
}

static void describe(char *line, size_t size, int64_t done, double speed)
{
    if (done > bar.total) {
        (void)snprintf(line, size, "%" PRId64 " frames  %.1f fps", done, speed);
        return;
    }
    const double share = (double)done / (double)bar.total;
    const long left = (long)((double)(bar.total - done) / speed + 0.5);
    char cells[BAR_WIDTH + 1] = {0};
    for (int i = 0; i < BAR_WIDTH; i++)
        cells[i] = i + 1 <= share * BAR_WIDTH ? '#' : '-';
    (void)snprintf(line, size, "[%s] %3d%%  %" PRId64 "/%" PRId64 "  %.1f fps  %ld:%02ld:%02ld left", cells,
                   (int)(100 * share), done, bar.total, speed, left / 3600, left / 60 % 60, left % 60);
}

/* A line that wraps cannot be redrawn. */
static int usable_columns(void)
{
    struct winsize window;
    return ioctl(STDERR_FILENO, TIOCGWINSZ, &window) == 0 && window.ws_col > 0 ? window.ws_col - 1 : 79;
}

void progress_update(int64_t done)
{
    if (!bar.enabled || done < 1)
        return;
    const double now = seconds_now();
    if (now - bar.drawn < redraw_seconds || now <= bar.started)
        return;
    bar.drawn = now;
    char line[160];
    describe(line, sizeof line, done, (double)done / (now - bar.started));
    flockfile(stderr);
    (void)fprintf(stderr, "\r%.*s\033[K", usable_columns(), line);
    bar.visible = true;
    funlockfile(stderr);
}

void progress_erase(void)
{
    flockfile(stderr);
    if (bar.visible)
        (void)fputs("\r\033[K", stderr);
    bar.visible = false;
    funlockfile(stderr);
}
