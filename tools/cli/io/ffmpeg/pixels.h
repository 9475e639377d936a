/* Between FFmpeg's pixel formats and the library's. */
#ifndef CLI_IO_FFMPEG_PIXELS_H
#define CLI_IO_FFMPEG_PIXELS_H

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include "image/info.h"
#include "io/ffmpeg/libav.h"

/* The same layout in FFmpeg's terms; AV_PIX_FMT_NONE if it has none. */
enum AVPixelFormat pixel_format_of(uint32_t format, uint32_t depth);

/* Sets the format and depth that lose nothing of `format`. If the frames
 * will be `transposed`, the chroma must be subsampled alike both ways. */
void pixel_format_choose(enum AVPixelFormat format, bool transposed, VideoInfo *info);

/* The nearest that FFmpeg has a name for. Between RGB and YUV (`crosses`), the scaler takes 255 x 256 for the
 * white of deep RGB. */
VideoInfo video_for_scaler(const VideoInfo *info, bool crosses);

bool pixel_format_has_alpha(enum AVPixelFormat format);
/* Also for palettes. */
bool pixel_format_is_rgb(enum AVPixelFormat format);
/* The plain twin of a yuvj format, which implies the full range; any other format as it is. */
enum AVPixelFormat pixel_format_plain(enum AVPixelFormat format);

typedef struct Planes {
    uint8_t *data[4];
    int stride[4];
    enum AVPixelFormat format;
    int width, height;
    bool full_range;
    uint32_t matrix;
    ChromaSiting siting;
} Planes;

Planes planes_of_picture(const MotioninterpPicture *picture, const VideoInfo *info);
/* `like` gives the colours that the frame does not state. */
Planes planes_of_frame(const AVFrame *frame, const VideoInfo *like);
/* Every second row, from the first or the second on. The height is even. */
Planes planes_of_field(const Planes *planes, int parity);
/* Whether the one is a plain copy of the other. */
bool planes_are_alike(const Planes *a, const Planes *b);
bool frame_is_full_range(const AVFrame *frame);
/* If the frame is a Bayer mosaic, declares it grey and returns its MotioninterpBayerPattern; else 0. */
uint32_t frame_take_as_mosaic(AVFrame *frame);

/* Start it zeroed. */
typedef struct Scaler {
    struct SwsContext *context;
    Planes to, from; /* what the context was made for */
    AVFrame *scratch;
} Scaler;

/* Copies, or converts. From YUV to YUV the matrix stays. */
bool scaler_run(Scaler *scaler, const Planes *to, const Planes *from);
void scaler_free(Scaler *scaler);

#endif
