/* Filling on the GPU. Reference: src/deinterlace/filler/cpu_fill.h.
 * Mapping: a warp takes a span, and a lane gathers one cell's evidence and applies its weights. In between,
 *          the span is a slab on the tensor cores; shared memory turns the one form into the other.
 * Traffic: neither evidence nor weights leave the multiprocessor.
 * Edges:   lanes beyond the last cell repeat it, and write nothing. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_FILL_CUH
#define MIP_KERNELS_DEINTERLACE_FILLER_FILL_CUH

#include "kernels/common/pass.h"
#include "kernels/deinterlace/filler/fill.h"
#include "kernels/network/slab.cuh"

static_assert(MIP_SPAN_CELLS == MIP_STRIPE * MIP_STRIPE_ROWS, "a span is a slab");

template <int INPUTS>
MIP_SHARED SlabSums apply_filter(const MipNetworkLayer &layer, int index, const Slab (&inputs)[INPUTS])
{
    const MipFilter *filter = mip_filter({{INPUTS, 0, 1, 1, false, false}, layer.filters}, index);
    SlabSums sums(filter);
    MIP_UNROLL
    for (int group = 0; group < INPUTS; group++)
        sums.add(inputs[group], mip_filter_weights(filter) + group);
    return sums;
}

MIP_SHARED uint32_t *span_word(uint8_t *span, int group, int row)
{
    return slab_word_at(span + group * MIP_SPAN_GROUP + (row * MIP_STRIPE + slab_column()) * MIP_GROUP);
}

/* Turns a span's evidence into its weights. */
template <bool BEST> MIP_SHARED void weigh_span(const MipFillArgs *args, uint8_t *span)
{
    constexpr int INPUTS = BEST ? MIP_BEST_EVIDENCE : MIP_FAST_EVIDENCE,
                  HIDDEN = BEST ? MIP_BEST_HIDDEN : MIP_FAST_HIDDEN;
    Slab evidence[INPUTS], first[HIDDEN], second[HIDDEN];
    MIP_UNROLL
    for (int i = 0; i < INPUTS * MIP_STRIPE_ROWS; i++)
        evidence[i / MIP_STRIPE_ROWS].rows[i % MIP_STRIPE_ROWS] =
            *span_word(span, i / MIP_STRIPE_ROWS, i % MIP_STRIPE_ROWS);
    MIP_UNROLL
    for (int group = 0; group < HIDDEN; group++)
        first[group] = apply_filter(args->layers[0], group, evidence).activations();
    MIP_UNROLL
    for (int group = 0; group < HIDDEN; group++)
        second[group] = apply_filter(args->layers[1], group, first).activations();
    MIP_UNROLL
    for (int group = 0; group < mip_fill_groups(BEST, MIP_FILL_LAYERS); group++) {
        const SlabSums sums = apply_filter(args->layers[2], group, second);
        MIP_UNROLL
        for (int y = 0; y < MIP_STRIPE_ROWS; y++)
            *span_word(span, group, y) = mip_pack_bytes(sums.shifted(y, 0), sums.shifted(y, 1),
                                                        sums.shifted(y, 2), sums.shifted(y, 3));
    }
}

template <bool BEST> MIP_SHARED void fill_span(const MipFillArgs *args, MipItem item)
{
    __shared__ __align__(16) uint8_t spans[MIP_PASS_THREADS / MIP_WARP]
                                          [(BEST ? MIP_BEST_EVIDENCE : MIP_FAST_EVIDENCE) * MIP_SPAN_GROUP];
    const MipFillScene *scene = &args->scene;
    const bool deep = scene->layout.sampling.depth > 8;
    const int y = mip_keep_own_row(args, item, deep);
    if (y < 0)
        return;
    const int wanted = item.x * MIP_FILL_SPAN + item.lane * MIP_FILL_CELL,
              x = mip_min(wanted, (scene->layout.planes[item.z].width - 1) & -MIP_FILL_CELL);
    const MipViews views = mip_views_at(scene, item.z, x, y);
    const int index = mip_sheet_index(views.plane, x, y);
    uint8_t *span = spans[threadIdx.x / MIP_WARP], *cell = span + item.lane * MIP_GROUP;
    const bool stirs = mip_stir(scene, views.plane, index) != 0;
    mip_gather_evidence(&views, index, BEST, cell);
    __syncwarp();
    weigh_span<BEST>(args, span);
    __syncwarp();
    if (x != wanted)
        return;
    if (deep)
        mip_fill_cell(args, &views, item.z, {x, y}, BEST, true, stirs, mip_still_side(scene), cell);
    else
        mip_fill_cell(args, &views, item.z, {x, y}, BEST, false, stirs, mip_still_side(scene), cell);
}

MIP_SHARED void mip_pass_fill_fast(const MipFillArgs *args, MipItem item)
{
    fill_span<false>(args, item);
}

MIP_SHARED void mip_pass_fill_best(const MipFillArgs *args, MipItem item)
{
    fill_span<true>(args, item);
}

#endif
