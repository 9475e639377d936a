/* The frames of a container's video, with rising timestamps, and what became of damage on the way. */
#ifndef CLI_IO_FFMPEG_DECODER_H
#define CLI_IO_FFMPEG_DECODER_H

#include "io/ffmpeg/backlog.h"
#include "io/ffmpeg/clock.h"
#include "io/ffmpeg/nvdec.h"

/* More than a decoder's threads and its reordering hold back. */
enum { PACKETS_IN_WORK = 64 };

/* Whether FFmpeg 5.1 flags a frame of H.264 with concealed errors depends on which of its threads is first.
 * Its message does not, and the thread of each packet is told where to note it. */
typedef struct PacketInWork {
    int64_t time;
    atomic_bool was_concealed;
} PacketInWork;

typedef struct Decoder {
    Demuxer *demuxer;
    AVFrame *frame;   /* as nvdec_settle() leaves it */
    FrameStamp stamp; /* of `frame` */
    int64_t step;     /* ticks a frame */
    /* The packets of the other streams, and the HDR10+ messages of the video as packets of their own. They
     * are kept up to the first frame, while it `looks_ahead`, and for good if `keeps_others` is set. */
    Backlog *others;
    bool looks_ahead, keeps_others;
    bool has_failed; /* reported */

    AVCodecContext *codec;
    Nvdec nvdec;
    MotioninterpRational rate;
    Clock clock;
    bool started, awaits_key;
    bool walks;        /* to `key` through all packets, for the sake of the other streams */
    int64_t key;       /* after a seek, the timestamp from which frames are whole; else AV_NOPTS_VALUE */
    int64_t damage_at; /* the first frame from this timestamp on follows damage; INT64_MAX if none is ahead */
    PacketInWork in_work[PACKETS_IN_WORK];
    size_t fed;
} Decoder;

/* `decoder` starts zeroed, must not move, and needs decoder_free() after a failure too. Sets the times of
 * `info`. */
bool decoder_open(Decoder *decoder, FILE *file, const char *name, const InputOptions *options,
                  VideoInfo *info);
/* Steps over what cannot be decoded; the timestamps keep the rest in its place. False at the end. */
bool decoder_next(Decoder *decoder);
/* Reports why there is no first frame. Returns false. */
bool decoder_fail(const Decoder *decoder, int error);
/* At the end: whether there was damage that no frame has followed. */
bool decoder_ended_in_damage(const Decoder *decoder);
/* As for video_reader_seek(). False if it stays where it is. */
bool decoder_seek(Decoder *decoder, int64_t first_timestamp, int64_t timestamp, uint32_t preroll);
void decoder_free(Decoder *decoder);

#endif
