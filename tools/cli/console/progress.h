/* The progress bar. It shows only when standard error is a terminal and --quiet was not given. */
#ifndef CLI_CONSOLE_PROGRESS_H
#define CLI_CONSOLE_PROGRESS_H

#include <stdint.h>

/* Seconds on a monotonic clock. */
double seconds_now(void);

/* `total` is the expected number of frames; 0 if unknown. */
void progress_start(int64_t total);
/* Cheap enough to call for every frame. */
void progress_update(int64_t done);
/* Takes the bar off the screen until the next update. Messages do this by themselves. */
void progress_erase(void);

#endif
