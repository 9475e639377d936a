/* Reading and writing video, whatever the kind of file: Y4M, raw, PNM, numbered image sequences and, with
 * FFmpeg, containers and other images. "-" is standard input or output. Failures are reported as report.h
 * says. Pictures have any stride, and are in host or pinned memory unless a call here says otherwise.
 * pipeline/overlap.h adds threads. */
#ifndef CLI_IO_VIDEO_H
#define CLI_IO_VIDEO_H

#include "args/speeds.h"
#include "image/info.h"
#include "image/stamp.h"
#include "io/backend.h"

typedef enum Turning {
    TURN_UPRIGHT,
    TURN_UNLESS_RESTATED, /* the output will state the container's rotation again */
    TURN_NEVER,
} Turning;

typedef enum DecoderChoice { DECODER_AUTO, DECODER_SOFTWARE, DECODER_NVDEC } DecoderChoice;

typedef struct InputOptions {
    uint32_t width, height;    /* of raw input; 0 if not given */
    uint32_t format, depth;    /* of raw input; 0 means 8-bit 4:2:0 */
    bool green_first;          /* raw planar RGB lies as G, B, R */
    MotioninterpRational rate; /* replaces the file's rate and timestamps */
    uint32_t interlace;        /* 't' or 'b' replaces what the file and its frames state */
    Turning turning;
    bool numbers_frames; /* FrameStamp.number must be exact after a seek, even if that is slow */
    bool has_start_number;
    uint32_t start_number; /* of the first file of a sequence; by default the lowest */

    Backend *backend;      /* whose GPU may decode; without one, software does */
    uint32_t decoder;      /* DecoderChoice */
    const char *host_step; /* why all frames will be needed on the host; else NULL */

    bool wants_mosaic; /* a Bayer mosaic is delivered as grey, and not in colour. The rest needs this. */
    bool swaps_bytes;  /* of every sample of two, after reading */
    /* Of raw input: */
    uint32_t pattern, packing; /* MotioninterpBayerPattern or 0, and MotioninterpPacking */
    uint32_t stride;           /* bytes; 0 if not given */
    bool is_big_endian;
} InputOptions;

typedef struct VideoReader VideoReader;

typedef enum ReadResult {
    READ_FRAME,
    READ_END,
    READ_FAILED, /* reported, with the frame's number; the frames before it were sound */
} ReadResult;

/* NULL after a failure. The format is found from the content. `path` must outlive the reader. */
VideoReader *video_reader_open(const char *path, const InputOptions *options);
/* Two files of one picture each, as a video. */
VideoReader *video_reader_open_pair(const char *first, const char *second, const InputOptions *options);
const VideoInfo *video_reader_info(const VideoReader *reader);
/* The path, or "standard input". */
const char *video_reader_name(const VideoReader *reader);
/* Whether video_read() is best given pictures in the backend's device memory, which it fills in the order of
 * the backend's stream. */
bool video_reader_gives_device_frames(const VideoReader *reader);
/* Fills `picture`, which matches the reader's info. `stamp` may be NULL. */
ReadResult video_read(VideoReader *reader, const MotioninterpPicture *picture, FrameStamp *stamp);
/* Before the first read: skips frames, where the input allows it, but leaves at least `preroll` of them
 * before the last one whose timestamp is at most `timestamp`. Open any writer first. */
bool video_reader_seek(VideoReader *reader, int64_t timestamp, uint32_t preroll);
/* Before the first read: a timestamp to seek to for the frame of this number, and no later than that frame's.
 */
int64_t video_reader_timestamp_of(VideoReader *reader, int64_t number);
/* Accepts NULL. */
void video_reader_close(VideoReader *reader);

/* More than streams are apart in a file. All sound up to a time has been read once the picture is so far
 * beyond. */
enum { STREAMS_APART_SECONDS = 5 };

typedef enum SoundMode { SOUND_KEEP, SOUND_DROP, SOUND_STRETCH, SOUND_TAPE } SoundMode;

/* What becomes of the source's time. Unless the speeds are normal, sound cannot be kept as it is. */
typedef struct Edit {
    const Speeds *speeds;
    double start, end; /* seconds from the first frame; `end` may be infinite */
    SoundMode sound;
} Edit;

typedef struct OutputOptions {
    bool overwrite;
    const char *format; /* NULL: by the extension */
    const char *encoder;
    const char *encoder_options;
    bool copy_streams;  /* carry over sound, subtitles and chapters */
    const Edit *edit;   /* for those; NULL leaves their times alone. It must outlive the writer. */
    bool is_timed;      /* each frame comes with a Showing */
    bool has_one_frame; /* a file gets only one, so an array needs no axis for them */
    Backend *backend; /* in whose device memory the pictures will be, if the writer wants that; may be NULL */
    /* For a sequence: */
    bool has_start_number;
    uint32_t start_number; /* of the first file of the whole output; by default 1 */
    int64_t first_frame;   /* of this part of it */
    bool ends_early;       /* other parts may follow */
} OutputOptions;

/* When and how a frame is shown. */
typedef struct Showing {
    double time;     /* seconds from the start of the output */
    double duration; /* counts for the last frame; 0 if unknown */
    char interlace;  /* as in VideoInfo; it counts only in an interlaced output */
} Showing;

typedef struct VideoWriter VideoWriter;

/* NULL after a failure. `info` describes the pictures that will be written: usually the
 * source's info, changed as needed. They are converted if the kind of file cannot hold them as they are.
 * `source` may be NULL; its tags and metadata carry over. It and `path` must outlive the writer, and it must
 * not have been read yet. Without an extension, raw and PNM sources keep their kind, RGB made from something
 * else becomes PNM, and the rest Y4M. */
VideoWriter *video_writer_open(const char *path, const VideoInfo *info, const OutputOptions *options,
                               VideoReader *source);
/* Whether sound or subtitles of the source go into it. */
bool video_writer_carries_streams(const VideoWriter *writer);
/* Whether frames stand at the times of their Showing. Else they follow one another at the stated rate. */
bool video_writer_keeps_times(const VideoWriter *writer);
/* Whether video_write() wants pictures in device memory, where there is any. */
bool video_writer_takes_device_frames(const VideoWriter *writer);
/* `showing` may be NULL unless the output `is_timed`. */
bool video_write(VideoWriter *writer, const MotioninterpPicture *picture, const Showing *showing);
/* With `keep`, completes the file and gives it its name; else removes it. Frees the writer, and accepts NULL.
 * True if the file was kept. After READ_FAILED keep the frames so far, and fail all the same. */
bool video_writer_close(VideoWriter *writer, bool keep);

#endif
