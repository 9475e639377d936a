/* What each kind of file implements behind io/video.h. Its reader or writer is one allocation that starts
 * with the struct below. The opening functions only borrow their FILE, which need not be seekable. */
#ifndef CLI_IO_FORMATS_H
#define CLI_IO_FORMATS_H

#include <stdio.h>

#include "console/report.h"
#include "image/history.h"
#include "io/converter.h"
#include "io/files.h"
#include "io/video.h"

typedef enum FileKind {
    KIND_UNKNOWN,
    KIND_Y4M,
    KIND_RAW,
    KIND_PNM,
    KIND_IMAGE,
    KIND_CONTAINER,
    KIND_FLO,
    KIND_NPY
} FileKind;

FileKind extension_kind(const char *extension);
/* What the extension of `path` says. */
FileKind file_kind_of(const char *path);
/* What follows the last dot of the file's name, or "". */
const char *file_extension(const char *path);
/* What --output-format says, which may be an extension too; else the extension of `path`. */
const char *output_extension(const char *path, const OutputOptions *options);

struct VideoReader {
    VideoInfo info;
    FileKind kind;
    const char *name;
    FILE *file;
    bool owns_file;
    bool green_first;
    int64_t next;              /* the number of the next frame, from 0; video_read() advances it */
    MotioninterpPicture first; /* if it has samples: frame 0, read on opening */

    MotioninterpContext *gpu; /* if it gives device frames: a context of its own, on the backend's stream */

    const char *path; /* with `options`, what video_reader_open() was given */
    InputOptions options;
    /* Frames that io/lookahead.h has read, and that are still to be delivered; then what came after them. */
    History held;
    ReadResult held_ending;
    HeldMessages held_messages;
    bool is_scouted; /* it is being read although a writer may yet be opened */

    /* `stamp` arrives with the timestamp `next`, and the video's `interlace`. */
    ReadResult (*read)(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp);
    bool (*seek)(VideoReader *reader, int64_t timestamp, uint32_t preroll); /* optional */
    int64_t (*timestamp_of)(VideoReader *reader, int64_t number); /* with `seek`, if there is a time base */
    void (*release)(VideoReader *reader);                         /* optional */
};

VideoReader *y4m_reader_open(FILE *file, const char *name);
VideoReader *pnm_reader_open(FILE *file, const char *name);
VideoReader *raw_reader_open(FILE *file, const char *name, const InputOptions *options);
VideoReader *sequence_reader_open(const char *pattern, const InputOptions *options);
/* video_reader_open() for a path that is no pattern. */
VideoReader *file_reader_open(const char *path, const InputOptions *options);

/* video_read() for the frame after those that are held. `stamp` is not NULL. */
ReadResult reader_read_on(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp);
/* Copies a host picture into one that video_read() was given. */
bool reader_copy(const VideoReader *reader, const MotioninterpPicture *to, const MotioninterpPicture *from);
/* Refuses a size that the library cannot take. */
bool reader_check_size(const char *name, int64_t width, int64_t height);
/* A rate that a file states as any number; unknown if that is none. */
MotioninterpRational rate_near(double frames_a_second);
/* Reports why frame `reader->next` ended early: a read error, or the end of the file. Returns READ_FAILED. */
ReadResult reader_fail_short(const VideoReader *reader, const char *advice);
/* The frame to go to for video_reader_seek(), where timestamps count frames and info.frames is exact. */
int64_t reader_seek_target(const VideoReader *reader, int64_t timestamp, uint32_t preroll);

typedef struct WriteRequest {
    const char *path;
    const VideoInfo *info;
    const OutputOptions *options;
    VideoReader *source; /* may be NULL */
} WriteRequest;

struct VideoWriter {
    VideoInfo given;  /* what video_write() receives */
    VideoInfo stored; /* what `write` receives: an opening function may change it with video_converted() */
    MotioninterpPicture converted;
    Converter *converter;
    bool drops_alpha; /* and has not said so yet; an opening function sets it if `stored` does not show it */
    bool carries_streams; /* of the source, beside its video */
    bool keeps_times;
    bool takes_device_frames;
    bool discards;      /* uncompressed frames would go nowhere, so they are not looked at */
    Showing showing;    /* of the frame that is being written */
    OutputFile *output; /* NULL for a sequence */
    bool (*write)(VideoWriter *writer, const MotioninterpPicture *picture);
    bool (*finish)(VideoWriter *writer);  /* optional */
    void (*release)(VideoWriter *writer); /* optional */
};

VideoWriter *y4m_writer_open(OutputFile *output, const WriteRequest *request);
VideoWriter *pnm_writer_open(OutputFile *output, const WriteRequest *request);
VideoWriter *raw_writer_open(OutputFile *output, const WriteRequest *request);
VideoWriter *flo_writer_open(OutputFile *output, const WriteRequest *request);
VideoWriter *npy_writer_open(OutputFile *output, const WriteRequest *request);
VideoWriter *sequence_writer_open(const WriteRequest *request);
/* video_writer_open() for a path that is no pattern. */
VideoWriter *file_writer_open(const WriteRequest *request);

/* Whether `path` names images by a number, as "frame%04d.png" does. */
bool is_sequence_pattern(const char *path);

/* The planes one after another without padding, little-endian. Reading returns the bytes it got. */
size_t planes_read(FILE *file, const MotioninterpPicture *picture);
bool planes_write(OutputFile *output, const MotioninterpPicture *picture);

#endif
