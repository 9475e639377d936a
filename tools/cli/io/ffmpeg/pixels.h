/* Between FFmpeg's pixel formats and the library's. */
#ifndef CLI_IO_FFMPEG_PIXELS_H
#define CLI_IO_FFMPEG_PIXELS_H

#include <libavutil/pixdesc.h>
#include <libswscale/swscale.h>

#include "io/ffmpeg/libav.h"
#include "io/video.h"

/* The same layout in FFmpeg's terms; AV_PIX_FMT_NONE if it has none. */
enum AVPixelFormat pixel_format_of(uint32_t format, uint32_t depth);

/* Sets the format and depth that lose nothing of `format`, except alpha beside YUV or grey. If the frames
 * will be `transposed`, the chroma must be subsampled alike both ways. */
void pixel_format_choose(enum AVPixelFormat format, bool transposed, VideoInfo *info);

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
} Planes;

Planes planes_of_picture(const MotioninterpPicture *picture, ColourRange range);
Planes planes_of_frame(const AVFrame *frame);

/* Start it zeroed. */
typedef struct Scaler {
    struct SwsContext *context;
    Planes to, from; /* what the context was made for */
    AVFrame *scratch;
} Scaler;

/* Copies, or converts. `matrix` is that of whichever side is YUV. */
bool scaler_run(Scaler *scaler, const Planes *to, const Planes *from, uint32_t matrix);
void scaler_free(Scaler *scaler);

#endif
