#include "io/lookahead.h"

#include <stdlib.h>

#include "image/samples.h"
#include "io/formats.h"

enum { MOST_HELD_BYTES = 256 << 20 };

typedef struct Scout {
    VideoReader base;
    VideoReader *original;
    VideoReader *second; /* of the same file; NULL for a pipe */
} Scout;

/* Reads a frame that video_read() will deliver later. A failure waits for its turn too. */
static bool hold_frame(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    if (reader->held_ending != READ_FRAME)
        return false;
    HeldMessages *const before = report_hold(&reader->held_messages);
    reader->held_ending = reader_read_on(reader, picture, stamp);
    if (reader->held_ending == READ_FRAME && !history_add(&reader->held, picture, stamp))
        reader->held_ending = READ_FAILED;
    report_hold(before);
    if (reader->held_ending == READ_FRAME)
        report_release(&reader->held_messages);
    return reader->held_ending == READ_FRAME;
}

static ReadResult read_file(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    HeldMessages *const before = report_hold(&(HeldMessages){0});
    const ReadResult result = video_read(((Scout *)base)->second, picture, stamp);
    report_hold(before);
    return result == READ_FRAME ? READ_FRAME : READ_END;
}

static ReadResult read_pipe(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    VideoReader *original = ((Scout *)base)->original;
    const bool has_room = (size_t)original->held.count * picture_bytes(picture) < MOST_HELD_BYTES;
    original->seek = NULL;
    original->is_scouted = true;
    const bool has_frame = has_room && hold_frame(original, picture, stamp);
    original->is_scouted = false;
    return has_frame ? READ_FRAME : READ_END;
}

static void release(VideoReader *base)
{
    video_reader_close(((Scout *)base)->second);
}

static VideoReader *open_again(const VideoReader *reader)
{
    HeldMessages messages = {0};
    HeldMessages *const before = report_hold(&messages);
    InputOptions options = reader->options;
    options.backend = NULL; /* a scout reads into host memory */
    VideoReader *second = video_reader_open(reader->path, &options);
    report_hold(before);
    if (!second)
        report_release(&messages);
    return second;
}

VideoReader *video_reader_scout(VideoReader *reader)
{
    const bool is_pipe = reader->file && (reader->file == stdin || input_remaining(reader->file) < 0);
    Scout *scout = allocate(1, sizeof *scout);
    if (!scout || (!is_pipe && !(scout->second = open_again(reader)))) {
        free(scout);
        return NULL;
    }
    scout->original = reader;
    scout->base = (VideoReader){reader->info, reader->kind, reader->name,
                                .read = is_pipe ? read_pipe : read_file, .release = release};
    return &scout->base;
}

bool video_reader_skip(VideoReader *reader, int64_t timestamp, uint32_t preroll)
{
    MotioninterpPicture picture = video_picture(&reader->info);
    if (!video_reader_seek(reader, timestamp, preroll) || !picture_create(&picture))
        return false;
    /* A scout may have been further. */
    FrameStamp stamp = history_newest(&reader->held);
    for (bool is_before = !reader->held.count || stamp.timestamp <= timestamp; is_before;) {
        while (reader->held.count > (int64_t)preroll + 1)
            history_take(&reader->held, NULL);
        is_before = hold_frame(reader, &picture, &stamp) && stamp.timestamp <= timestamp;
    }
    picture_destroy(&picture);
    return true;
}
