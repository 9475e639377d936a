/* What the pictures of a video are, and how they are to be shown. */
#ifndef CLI_IMAGE_INFO_H
#define CLI_IMAGE_INFO_H

#include <stdbool.h>

#include <motioninterp/motioninterp.h>

#include "image/sensor.h"

typedef enum ColourRange { RANGE_UNKNOWN, RANGE_LIMITED, RANGE_FULL } ColourRange;
typedef enum ChromaSiting {
    SITING_UNKNOWN,
    SITING_LEFT,
    SITING_CENTRE,
    SITING_TOP_LEFT,
    SITING_TOP,
    SITING_BOTTOM_LEFT,
    SITING_BOTTOM
} ChromaSiting;
/* The matrices that the program itself knows; others may occur. BT.601 has two code points. */
enum {
    MATRIX_UNKNOWN = 0,
    MATRIX_BT709 = 1,
    MATRIX_FCC = 4,
    MATRIX_BT470 = 5,
    MATRIX_BT601 = 6,
    MATRIX_SMPTE240 = 7,
    MATRIX_YCGCO = 8,
    MATRIX_BT2020 = 9
};
/* The primaries and the curve of sRGB. */
enum { PRIMARIES_BT709 = 1, TRANSFER_SRGB = 13 };

/* Frames a second, where a rate is needed and none is known. */
enum { ASSUMED_RATE = 25 };
/* Containers round times to this many seconds or less. A coarser clock counts frames or fields, and is exact.
 */
#define COARSEST_ROUNDING 0.002

/* What samples stand for. Flow travels as RGBA of 16 bits, whose eight bytes a pixel are the floats u and v.
 */
typedef enum Quantity { QUANTITY_LIGHT, QUANTITY_FLOW, QUANTITY_CONFIDENCE } Quantity;

/* Zero means unknown in everything but the first four fields. */
typedef struct VideoInfo {
    uint32_t format, depth, width, height;
    /* White, where it is not 2^depth - 1, as in a PGM with the maximum 1000. Samples are never rescaled on
     * reading, and `depth` is the least that holds them. See video_maxval(). */
    uint32_t maxval;
    MotioninterpRational rate;      /* nominal frames a second */
    MotioninterpRational time_base; /* seconds a tick; if unknown, timestamps count frames from 0 */
    int64_t first_timestamp;
    int64_t frames;              /* expected; only an estimate for containers and PNM */
    MotioninterpRational aspect; /* of a pixel */
    char interlace;              /* as in Y4M: 'p', 't', 'b', 'm' or '?' */
    /* It starts with a progressive frame, but is of a kind that often goes on with interlaced ones. */
    bool may_be_interlaced;
    bool has_turned_fields; /* it is interlaced, and was turned so that its fields are columns */
    bool is_pulled_down;    /* its frames last two and three fields of NTSC in turn, whatever `rate` says */
    Quantity quantity;
    ColourRange range;
    ChromaSiting siting;
    uint32_t matrix, primaries, transfer; /* code points of ITU-T H.273 */
    bool starts_opaque;                   /* the first frame is known to have no transparency */
    bool was_float;                       /* the samples were rounded from floating point */
    Sensor sensor; /* of a Bayer mosaic, which is grey; only for InputOptions.wants_mosaic */
} VideoInfo;

/* Copies the format, depth and size into the options of any job. */
#define TAKE_SHAPE(options, info)                                                                            \
    ((options)->format = (info)->format, (options)->depth = (info)->depth, (options)->width = (info)->width, \
     (options)->height = (info)->height)

/* A picture of the video's format, depth and size, in host memory but without samples yet. */
MotioninterpPicture video_picture(const VideoInfo *info);
/* Seconds a tick of its timestamps, at ASSUMED_RATE if it does not say. */
MotioninterpRational video_tick(const VideoInfo *info);
/* The value of white: `maxval`, or else 2^depth - 1. */
uint32_t video_maxval(const VideoInfo *info);

/* What players take where the video does not say: BT.709 for HD, else BT.601. Never MATRIX_BT470. */
uint32_t video_matrix(const VideoInfo *info);
/* The same, as if the video stated none. */
uint32_t video_assumed_matrix(const VideoInfo *info);
/* Without a tag, RGB and grey are, and YUV is not. */
bool video_is_full_range(const VideoInfo *info);
/* The same, as RANGE_FULL or RANGE_LIMITED. */
ColourRange video_range(const VideoInfo *info);
/* Where chroma lies among the pixels that share it, in halves of the way from the first to the last. */
typedef struct ChromaPlace {
    int x, y;
} ChromaPlace;
ChromaPlace chroma_place(ChromaSiting siting, bool shares_rows);

/* Sets the size, and states the matrix if the new size would imply another. */
void video_resize(VideoInfo *info, uint32_t width, uint32_t height);
/* What `source` usually becomes in another format. YUV keeps its matrix and range, and grey made from it is
 * its luma. YUV made from RGB is what players assume. */
VideoInfo video_converted(const VideoInfo *source, uint32_t format, uint32_t depth);

/* Whether the samples of the one differ from those of the other, for the same picture. */
bool video_needs_converting(const VideoInfo *target, const VideoInfo *source);

#endif
