/* Writing pixels in the result's layout and depth, four at a time. */
#ifndef MIP_KERNELS_DEMOSAIC_STORE_CUH
#define MIP_KERNELS_DEMOSAIC_STORE_CUH

#include "kernels/common/device.cuh"
#include "kernels/demosaic/lanes.h"

#include "kernels/demosaic/levels.h"
#include "kernels/demosaic/pixel.h"

constexpr int QUAD = 4;

/* Neighbouring pixels of a row, as the result's four components. */
struct Quad {
    int values[QUAD][4];
};

template <int BYTES> struct Word;
template <> struct Word<4> {
    using Type = uint32_t;
};
template <> struct Word<8> {
    using Type = uint2;
};
template <> struct Word<16> {
    using Type = uint4;
};

/* A quad in one plane of the result is PIECES aligned stores of a Piece. */
template <int CHANNEL_COUNT, int SAMPLE_BYTES> struct Layout {
    static constexpr int CHANNELS = CHANNEL_COUNT, BYTES = SAMPLE_BYTES;
    static constexpr int PLANES = CHANNELS == 1 ? 3 : 1;
    static constexpr int PIXEL_BYTES = CHANNELS * BYTES, QUAD_BYTES = QUAD * PIXEL_BYTES;
    static constexpr int PIECES = CHANNELS == 3 ? 3 : (QUAD_BYTES + 15) / 16;
    using Piece = typename Word<QUAD_BYTES / PIECES>::Type;

    struct Packed {
        Piece pieces[PIECES];
    };
};

/* Calls work(Layout) for the result's layout, so that loops inside it need not ask. */
template <class Work> MIP_SHARED void with_layout(const MipDemosaicArgs &args, Work work)
{
    const bool deep = args.result_depth > 8;
    if (args.channels == 4)
        deep ? work(Layout<4, 2>()) : work(Layout<4, 1>());
    else if (args.channels == 3)
        deep ? work(Layout<3, 2>()) : work(Layout<3, 1>());
    else
        deep ? work(Layout<1, 2>()) : work(Layout<1, 1>());
}

MIP_SHARED void mix_quad(const MipDemosaicArgs &args, Quad &quad)
{
    MIP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        const int pixel[] = {quad.values[i][0], quad.values[i][1], quad.values[i][2]};
        MIP_UNROLL
        for (int c = 0; c < 3; c++)
            quad.values[i][c] = mip_mix_colours(args.matrix.factors[c], pixel, args.maximum);
    }
}

template <bool EXTRAS>
MIP_SHARED Quad make_quad(const MipDemosaicArgs &args, const MipSitePixel (&pixels)[QUAD], int tile_row)
{
    const bool swapped = args.swapped != bool(tile_row & 1);
    Quad quad;
    MIP_UNROLL
    for (int i = 0; i < QUAD; i++) {
        quad.values[i][0] = swapped ? pixels[i].other : pixels[i].own;
        quad.values[i][1] = pixels[i].green;
        quad.values[i][2] = swapped ? pixels[i].own : pixels[i].other;
        quad.values[i][3] = args.result_maximum;
    }
    if (EXTRAS && args.matrix.active)
        mix_quad(args, quad);
    if (EXTRAS && args.curve) {
        MIP_UNROLL
        for (int i = 0; i < QUAD * 3; i++)
            quad.values[i / 3][i % 3] = __ldg(args.curve + unsigned(quad.values[i / 3][i % 3]));
    } else if (args.result_depth != args.depth) {
        MIP_UNROLL
        for (int i = 0; i < QUAD * 3; i++)
            quad.values[i / 3][i % 3] = mip_change_depth(quad.values[i / 3][i % 3], &args);
    }
    return quad;
}

/* Sample `index` of the quad in one plane. */
template <class L> MIP_SHARED int quad_sample(const Quad &quad, int plane, int index)
{
    return quad.values[index / L::CHANNELS][plane + index % L::CHANNELS];
}

template <class L> MIP_SHARED typename L::Packed pack_quad(const Quad &quad, int plane)
{
    const auto sample = [&](int index) { return quad_sample<L>(quad, plane, index); };
    uint32_t words[L::QUAD_BYTES / 4];
    MIP_UNROLL
    for (int i = 0; i < L::QUAD_BYTES / 4; i++) {
        if constexpr (L::BYTES == 1)
            words[i] = mip_pack_bytes(sample(4 * i), sample(4 * i + 1), sample(4 * i + 2), sample(4 * i + 3));
        else
            words[i] = __byte_perm(sample(2 * i), sample(2 * i + 1), 0x5410);
    }
    typename L::Packed packed;
    memcpy(&packed, words, sizeof packed);
    return packed;
}

template <class L> MIP_SHARED uint8_t *pixel_address(const MipDemosaicArgs &args, int plane, int x, int y)
{
    return mip_demosaic_row(args.result[plane], y) + x * L::PIXEL_BYTES;
}

/* Stores what lies inside the picture of the quad at (x, y); x is a multiple of QUAD. */
template <class L> MIP_SHARED void store_quad(const MipDemosaicArgs &args, const Quad &quad, int x, int y)
{
    if (y < 0 || y >= args.height || x >= args.width)
        return;
    MIP_UNROLL
    for (int plane = 0; plane < L::PLANES; plane++) {
        uint8_t *to = pixel_address<L>(args, plane, x, y);
        if (x + QUAD <= args.width) {
            *reinterpret_cast<typename L::Packed *>(to) = pack_quad<L>(quad, plane);
            continue;
        }
        MIP_UNROLL
        for (int i = 0; i < (QUAD - 1) * L::CHANNELS; i++) {
            if (x + i / L::CHANNELS >= args.width)
                break;
            if (L::BYTES == 1)
                to[i] = uint8_t(quad_sample<L>(quad, plane, i));
            else
                reinterpret_cast<uint16_t *>(to)[i] = uint16_t(quad_sample<L>(quad, plane, i));
        }
    }
}

/* The same for a whole warp with neighbouring quads. Where a quad takes several stores, the lanes first
 * trade pieces through `exchange`, so that each store fills whole sectors of memory. */
template <class L>
MIP_SHARED void store_warp_quads(const MipDemosaicArgs &args, const Quad &quad, int x, int y, uint4 *exchange)
{
    const int lane = threadIdx.x % MIP_WARP, left = x - lane * QUAD;
    if (L::PIECES == 1 || left + MIP_WARP * QUAD > args.width) {
        store_quad<L>(args, quad, x, y);
        return;
    }
    if (y < 0 || y >= args.height)
        return;
    using Piece = typename L::Piece;
    Piece *to = reinterpret_cast<Piece *>(pixel_address<L>(args, 0, left, y));
    reinterpret_cast<typename L::Packed *>(exchange)[lane] = pack_quad<L>(quad, 0);
    __syncwarp();
    MIP_UNROLL
    for (int i = 0; i < L::PIECES; i++)
        to[i * MIP_WARP + lane] = reinterpret_cast<const Piece *>(exchange)[i * MIP_WARP + lane];
    __syncwarp();
}

#endif
