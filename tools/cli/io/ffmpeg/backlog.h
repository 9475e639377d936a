/* Packets on their way from the reader's thread to the writer's. Beyond a few megabytes they wait in a
 * temporary file: the reader learns that the picture has ended only after all the sound. */
#ifndef CLI_IO_FFMPEG_BACKLOG_H
#define CLI_IO_FFMPEG_BACKLOG_H

#include "io/ffmpeg/libav.h"

typedef struct Backlog Backlog;

/* NULL after a failure. */
Backlog *backlog_create(void);
/* Takes `packet` over, after a failure too. */
bool backlog_add(Backlog *backlog, AVPacket *packet);
/* Sets `*packet` to the oldest, which is then the caller's, or to NULL if there is none yet. */
bool backlog_take(Backlog *backlog, AVPacket **packet);
/* Accepts NULL. */
void backlog_free(Backlog *backlog);

#endif
