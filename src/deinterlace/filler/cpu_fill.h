/* Filling on the CPU: a span's evidence, the network and the filter. Each instruction set compiles it. */
#ifndef MIP_DEINTERLACE_FILLER_CPU_FILL_H
#define MIP_DEINTERLACE_FILLER_CPU_FILL_H

#include "base/memory.h"
#include "deinterlace/filler/dsp.h"

enum { MIP_BLOCK_CELLS = MIP_TRACK_SIDE / MIP_FILL_CELL };

typedef struct MipSpanTensor {
    _Alignas(MIP_ALIGNMENT) uint8_t at[MIP_BEST_EVIDENCE * MIP_SPAN_GROUP];
} MipSpanTensor;

/* The evidence is in the first tensor, and the weights end up in the second. */
MIP_SHARED void mip_weigh_span(const MipFillArgs *args, MipSpanTensor tensors[2], int cells)
{
    _Static_assert(MIP_FILL_LAYERS % 2, "the layers go to and fro");
    for (int i = 0; i < MIP_FILL_LAYERS; i++) {
        const MipNetworkLayer layer = args->layers[i];
        MipStripe stripe = {.shape = layer.shape,
                            .in = {tensors[i % 2].at, MIP_SPAN_GROUP},
                            .count = MIP_STRIPE,
                            .ceiling = i == MIP_FILL_LAYERS - 1 ? UINT8_MAX : MIP_MOST_ACTIVE};
        for (int group = 0; group < layer.shape.outputs; group++) {
            stripe.filter = mip_filter(layer, group);
            stripe.biases = stripe.filter->biases;
            for (stripe.first.x = 0; stripe.first.x < cells; stripe.first.x += MIP_STRIPE) {
                stripe.out = tensors[!(i % 2)].at + group * MIP_SPAN_GROUP + stripe.first.x * MIP_GROUP;
                args->dsp->network.convolve(&stripe);
            }
        }
    }
}

MIP_SHARED_INLINE void mip_filter_span(const MipFillArgs *args, int component, MipVector first, int cells,
                                       bool best, bool deep, const uint64_t *stirs,
                                       const MipSpanTensor *weights)
{
    const uint8_t *still_side = mip_still_side(&args->scene);
    for (int block = 0; block < cells; block += MIP_BLOCK_CELLS) {
        const MipViews views =
            mip_views_at(&args->scene, component, first.x + block * MIP_FILL_CELL, first.y);
        for (int cell = block; cell < mip_min(block + MIP_BLOCK_CELLS, cells); cell++)
            mip_fill_cell(args, &views, component, mip_vector(first.x + cell * MIP_FILL_CELL, first.y), best,
                          deep, stirs[cell], still_side, weights->at + cell * MIP_GROUP);
    }
}

MIP_SHARED_INLINE void mip_fill_span(const MipFillArgs *args, MipItem item, bool best)
{
    const MipFillScene *scene = &args->scene;
    const bool deep = scene->layout.sampling.depth > 8;
    const int y = mip_keep_own_row(args, item, deep), first = item.x * MIP_FILL_SPAN;
    if (y < 0)
        return;
    const int cells =
        mip_min(mip_ceil_div(scene->layout.planes[item.z].width - first, MIP_FILL_CELL), MIP_SPAN_CELLS);
    MipSpanTensor tensors[2];
    if (cells < MIP_SPAN_CELLS)
        tensors[0] = (MipSpanTensor){0};
    uint64_t stirs[MIP_SPAN_CELLS];
    for (int cell = 0; cell < cells; cell += MIP_LINE_CELLS) {
        const int x = first + cell * MIP_FILL_CELL;
        const MipViews views = mip_views_at(scene, item.z, x, y);
        const int index = mip_sheet_index(views.plane, x, y);
        const MipLine stir = mip_stir(scene, views.plane, index);
        memcpy(stirs + cell, &stir, sizeof stir);
        mip_gather_evidence(&views, index, best, tensors[0].at + cell * MIP_GROUP);
    }
    mip_weigh_span(args, tensors, cells);
    const MipVector at = {first, y};
    if (deep)
        mip_filter_span(args, item.z, at, cells, best, true, stirs, &tensors[1]);
    else
        mip_filter_span(args, item.z, at, cells, best, false, stirs, &tensors[1]);
}

MIP_SHARED void mip_pass_fill_fast(const MipFillArgs *args, MipItem item)
{
    mip_fill_span(args, item, false);
}

MIP_SHARED void mip_pass_fill_best(const MipFillArgs *args, MipItem item)
{
    mip_fill_span(args, item, true);
}

#endif
