/* Reading ahead and writing behind, each on a thread with a ring of pictures, so that a pipe runs at
 * the speed of its slowest part. Call all of this from the thread that uses `context`: the waits for pinned
 * pictures happen in these calls, and the two threads never touch the context. */
#ifndef CLI_PIPELINE_OVERLAP_H
#define CLI_PIPELINE_OVERLAP_H

#include "io/video.h"

/* Pictures are pinned, unless only the library touches them and the file's side can use device memory. */
typedef enum Access { ACCESS_BY_HOST, ACCESS_BY_LIBRARY } Access;

typedef struct ReadAhead ReadAhead;

/* The latest `held` pictures, 1..8, stay valid. Open any writer first. NULL after a failure. */
ReadAhead *read_ahead_start(MotioninterpContext *context, VideoReader *reader, int held, Access access);
/* Like video_read(), but lends a picture, which you may read and pass to the library. */
ReadResult read_ahead_next(ReadAhead *ahead, const MotioninterpPicture **picture, FrameStamp *stamp);
/* Whether read_ahead_next() would return without waiting for the input. */
bool read_ahead_is_ready(ReadAhead *ahead);
/* Ends the thread, even in a blocked read. The reader stays open but is of no more use. Accepts NULL. */
void read_ahead_stop(ReadAhead *ahead);

typedef struct WriteBehind WriteBehind;

/* `info` is the one that `writer` was opened with. NULL after a failure. */
WriteBehind *write_behind_start(MotioninterpContext *context, VideoWriter *writer, const VideoInfo *info,
                                Access access);
/* The picture for the next frame, the same one until it is submitted. NULL once writing has failed. */
const MotioninterpPicture *write_behind_picture(WriteBehind *behind);
/* Queues that picture. The library may still be filling it, so the latest few are held back. `showing` is
 * as for video_write(). */
bool write_behind_submit(WriteBehind *behind, const Showing *showing);
/* Releases those too: call it before waiting for slow input. */
bool write_behind_flush(WriteBehind *behind);
/* Writes what is queued and ends the thread; the writer stays open. True if all was written. Accepts NULL. */
bool write_behind_stop(WriteBehind *behind);

#endif
