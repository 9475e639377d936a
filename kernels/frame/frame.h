/* Stored frames, and the caller's pictures seen by component. */
#ifndef MIP_KERNELS_FRAME_FRAME_H
#define MIP_KERNELS_FRAME_FRAME_H

#include "kernels/common/geometry.h"
#include "kernels/common/team.h"

enum {
    MIP_T_BITS = 10, /* the time t between two frames runs from 0 to MIP_T_ONE */
    MIP_T_ONE = 1 << MIP_T_BITS,
    MIP_ALPHA = 3,        /* its place among the components */
    MIP_MAX_PYRAMID = 10, /* levels */
    MIP_STRETCH = 256,    /* samples in one item of a pass over pixels */
    MIP_PLANE_SLACK = 64, /* readable bytes after a stored plane's rows, beyond one readable row more */
};

/* Shares out the item's stretch of a row of `width` samples. */
#define MIP_SHARE_STRETCH(index, item, width) \
    MIP_SHARE (index, item, (item).x * MIP_STRETCH, mip_min(((item).x + 1) * MIP_STRETCH, width))

enum { MIP_SURFACE_GRAIN = 16 };

/* A stored plane. Its address is a multiple of 64, and its stride one of MIP_SURFACE_GRAIN. A row has room up
 * to the next multiple of 64 bytes. */
typedef struct MipSurface {
    uint8_t *data;
    int stride;
    int width, height;
} MipSurface;

/* A stored frame: one plane a component, values in the low bits. Luma, or green, comes first. */
typedef struct MipFrame {
    MipSurface planes[4];
} MipFrame;

/* Where the components lie in the caller's picture, in the order of MipFrame. */
typedef struct MipPictureView {
    MipPlane planes[4]; /* each points at its component's first sample */
    int steps[4];       /* samples from one pixel to the next */
    int shift;          /* how far stored samples are shifted up */
} MipPictureView;

typedef struct MipSampling {
    int components;
    int depth;
    int shift_x, shift_y; /* log2 of the subsampling of chroma */
    bool rgb;
} MipSampling;

/* Of Y, U, V, A. The colours of RGB are never subsampled, so for them it makes no difference. */
MIP_SHARED bool mip_is_chroma(int component)
{
    return component == 1 || component == 2;
}

/* log2, each way. */
MIP_SHARED MipVector mip_subsampling(MipSampling sampling, int component)
{
    return mip_is_chroma(component) ? mip_vector(sampling.shift_x, sampling.shift_y) : mip_vector(0, 0);
}

/* A rectangle of the frame's pixels, in a component's samples. */
MIP_SHARED MipRect mip_area_in_component(MipRect area, const MipFrame *frame, MipSampling sampling,
                                         int component)
{
    const MipVector shift = mip_subsampling(sampling, component);
    return mip_shrink_rect(area, mip_vector(frame->planes[0].width, frame->planes[0].height), shift.x,
                           shift.y);
}

/* Whether the pixel is the first that a sample of the component covers. */
MIP_SHARED bool mip_begins_sample(MipSampling sampling, int component, int x, int y)
{
    const MipVector shift = mip_subsampling(sampling, component);
    return !(x & ((1 << shift.x) - 1)) && !(y & ((1 << shift.y) - 1));
}

/* What is measured of a frame alone. */
typedef struct MipFrameFacts {
    uint32_t live_reach[4]; /* left, top, right, bottom: how far the picture reaches from the opposite edge */
    uint64_t sum, sum_of_squares;   /* of the coarsest level */
    uint64_t colour_sums[2];        /* of as many 8-bit samples of the second and third component */
    uint32_t opacity, transparency; /* the greatest alpha, and full scale less the least; 0 without alpha */
} MipFrameFacts;

/* A frame whose alpha is 0 throughout counts as opaque: callers pass RGB with an unused fourth byte so. */
MIP_SHARED bool mip_alpha_matters(const MipFrameFacts *facts)
{
    return facts->opacity && facts->transparency;
}

MIP_SHARED uint8_t *mip_surface_row(MipSurface surface, int y)
{
    return surface.data + (int64_t)surface.stride * y;
}

/* Coordinates clamp at the edges. */
MIP_SHARED int mip_pixel(MipSurface surface, int x, int y)
{
    return mip_surface_row(surface, mip_clamp(y, 0, surface.height - 1))[mip_clamp(x, 0, surface.width - 1)];
}

MIP_SHARED int mip_stored_sample(MipSurface surface, int depth, int x, int y)
{
    const uint8_t *row = mip_surface_row(surface, y);
    return depth > 8 ? ((const uint16_t *)row)[x] : row[x];
}

/* The caller's deep samples need no alignment on the CPU; on CUDA their views have it. */
#ifdef MIP_IN_KERNEL
typedef uint16_t MipCallerWord;
typedef uint64_t MipCallerEight;
#else
typedef uint16_t __attribute__((aligned(1), may_alias)) MipCallerWord;
typedef uint64_t __attribute__((aligned(1), may_alias)) MipCallerEight;
#endif

MIP_SHARED void mip_put_sample(const MipPictureView *picture, int depth, int component, int x, int y,
                               int value)
{
    uint8_t *row = mip_row(picture->planes[component], y);
    if (depth > 8)
        ((MipCallerWord *)row)[x * picture->steps[component]] = (uint16_t)(value << picture->shift);
    else
        row[x * picture->steps[component]] = (uint8_t)value;
}

MIP_SHARED int mip_get_sample(const MipPictureView *picture, int depth, int component, int x, int y)
{
    const uint8_t *row = mip_row(picture->planes[component], y);
    const int at = x * picture->steps[component];
    return depth > 8 ? ((const MipCallerWord *)row)[at] >> picture->shift : row[at];
}

MIP_SHARED int mip_blend(int earlier, int later, int t)
{
    return mip_round_shift(((1 << MIP_T_BITS) - t) * earlier + t * later, MIP_T_BITS);
}

#endif
