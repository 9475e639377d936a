/* FFmpeg's libraries: their messages, and all that differs between their versions. */
#ifndef CLI_IO_FFMPEG_LIBAV_H
#define CLI_IO_FFMPEG_LIBAV_H

#include <stdatomic.h>

#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>

#include "console/report.h"

/* Silences the libraries and forgets their last complaint. Call it before opening anything. An
 * AVFormatContext whose `opaque` points to an atomic_int has its complaints counted there: some demuxers
 * report damage in no other way. A decoder whose `opaque` points to an atomic_bool has it set when it
 * conceals errors. */
void libav_listen(void);

/* The libraries' complaint, or else the meaning of `error`. It lasts until this thread's next call to them.
 */
const char *libav_cause(int error);
/* Reports what `format` says, and then that cause. Returns false. */
bool libav_fail(int error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Whether that complaint is about a picture that is too large. Nothing else tells its size. */
bool libav_refused_size(int *width, int *height);

#if LIBAVFORMAT_VERSION_MAJOR >= 61
typedef const uint8_t WrittenByte;
#else
typedef uint8_t WrittenByte;
#endif

/* Frees a context from avio_alloc_context() with its buffer. */
void libav_free_io(AVIOContext **io);

/* NULL if the stream has none of this type. */
const uint8_t *stream_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size);
bool stream_add_side_data(AVStream *stream, enum AVPacketSideDataType type, const void *data, size_t size);
/* Cuts off what the container hides of a frame, and says whether it did. Libraries before FFmpeg 7.1 do not
 * tell. */
bool stream_crop(const AVStream *stream, AVFrame *frame);
/* Where the libraries can, tells an encoder about all its frames. */
void encoder_add_side_data(AVCodecContext *encoder, enum AVFrameSideDataType type, const void *data,
                           size_t size);

/* Whether `id` is one of `names`, which are separated by commas. */
bool codec_is(enum AVCodecID id, const char *names);

bool sound_is_described(const AVCodecParameters *parameters);

/* `ticks` in microseconds, within a range in which sums and differences cannot overflow. */
int64_t microseconds(int64_t ticks, AVRational time_base);
/* When it is shown or heard, else when it is decoded, else AV_NOPTS_VALUE. */
int64_t packet_time(const AVPacket *packet);
/* Roughly the memory that it takes. */
size_t packet_bytes(const AVPacket *packet);

/* In ticks of its stream; 0 if unknown. */
int64_t frame_duration(const AVFrame *frame);
/* 'p', 't' or 'b'. */
char frame_interlace(const AVFrame *frame);
void frame_set_interlace(AVFrame *frame, char interlace);
/* Whether its frames say themselves that they are interlaced. Other codecs leave that to the container. */
bool codec_flags_fields(enum AVCodecID id);

/* Lists that end with -1, or with 0 for rates. NULL if the encoder does not say. */
const enum AVPixelFormat *encoder_pixel_formats(const AVCodec *codec);
const enum AVSampleFormat *encoder_sample_formats(const AVCodec *codec);
const int *encoder_sample_rates(const AVCodec *codec);

#endif
