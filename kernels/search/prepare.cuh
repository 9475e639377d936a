#ifndef MIP_KERNELS_SEARCH_PREPARE_CUH
#define MIP_KERNELS_SEARCH_PREPARE_CUH

#include "kernels/search/cell.cuh"

/* Four pixels of a row, and the unrounded horizontal filter to the right of each. */
struct FilteredWord {
    uint32_t pixels;
    int sums[4];
};

MIP_SHARED FilteredWord filter_word(uint32_t left, uint32_t middle, uint32_t right)
{
    /* The taps (1, -5, 20, 20, -5, 1) at four offsets within the twelve pixels. */
    return {middle,
            {mip_dot4(left, 0xfb010000, mip_dot4(middle, 0x01fb1414, 0)),
             mip_dot4(left, 0x01000000, mip_dot4(middle, 0xfb1414fb, mip_dot4(right, 0x00000001, 0))),
             mip_dot4(middle, 0x1414fb01, mip_dot4(right, 0x000001fb, 0)),
             mip_dot4(middle, 0x14fb0100, mip_dot4(right, 0x0001fb14, 0))}};
}

template <class Value> MIP_SHARED uint32_t pack_four(Value value)
{
    return mip_pack_bytes(value(0), value(1), value(2), value(3));
}

template <class Value> MIP_SHARED int filter_down(const FilteredWord *rows, Value value)
{
    return mip_six_taps(value(rows[0]), value(rows[1]), value(rows[2]), value(rows[3]), value(rows[4]),
                        value(rows[5]));
}

MIP_SHARED uint32_t &grid_word(const MipSearchReference &grid, int plane, int x, int y)
{
    return *reinterpret_cast<uint32_t *>(grid.origin + (plane * grid.plane_size + y * grid.stride + x));
}

/* `rows` begins two rows above y. */
MIP_SHARED void store_grid_words(const MipSearchReference &grid, int x, int y, const FilteredWord *rows)
{
    grid_word(grid, 0, x, y) = rows[2].pixels;
    grid_word(grid, 1, x, y) = pack_four([&](int i) { return mip_round_one_axis(rows[2].sums[i]); });
    grid_word(grid, 2, x, y) = pack_four([&](int i) {
        return mip_round_one_axis(
            filter_down(rows, [&](const FilteredWord &row) { return int(row.pixels >> 8 * i & 255); }));
    });
    grid_word(grid, 3, x, y) = pack_four([&](int i) {
        return mip_round_two_axes(filter_down(rows, [&](const FilteredWord &row) { return row.sums[i]; }));
    });
}

/* A word from a multiple of four on, without branches, so that all of a thread's loads are in flight at
 * once. The picture's width is at least 4. A last partial word is read by load_clamped_word() instead. */
struct WordReader {
    int x;
    unsigned selector;

    __device__ WordReader(int wanted, int width)
        : x(mip_clamp(wanted, 0, width - 4)), selector(wanted < 0        ? 0x0000
                                                       : wanted >= width ? 0x3333
                                                                         : 0x3210)
    {
    }

    __device__ uint32_t operator()(const uint8_t *row) const
    {
        return __byte_perm(__ldg(reinterpret_cast<const uint32_t *>(row + x)), 0, selector);
    }
};

/* Fills rows[0..count) from row y on. */
template <int count>
MIP_SHARED void load_rows(const MipSearchSamples &picture, int x, int y, FilteredWord *rows)
{
    if (picture.width >= 4 && (picture.width % 4 == 0 || max(x + 8, 4) <= picture.width)) {
        const int width = picture.width & ~3;
        const WordReader left(x - 4, width), middle(x, width), right(x + 4, width);
        MIP_UNROLL
        for (int i = 0; i < count; i++) {
            const uint8_t *row = mip_row(picture.plane, mip_clamp(y + i, 0, picture.height - 1));
            rows[i] = filter_word(left(row), middle(row), right(row));
        }
        return;
    }
    MIP_UNROLL
    for (int i = 0; i < count; i++)
        rows[i] = filter_word(load_clamped_word(picture, x - 4, y + i), load_clamped_word(picture, x, y + i),
                              load_clamped_word(picture, x + 4, y + i));
}

/* Makes the half-pixel grid of a picture. Reference: mip_search_prepare_cpu().
 * Mapping: a thread takes 4 columns of 8 rows, with the 13 rows that their taps reach in registers.
 * Traffic: reads 1 byte a pixel and writes 4, or 1 for whole pixels only.
 * Edges:   coordinates are clamped while loading, which also fills the margins. */
MIP_KERNEL(search_prepare, MipSearchPrepareArgs, MIP_PREPARE_THREADS, 5)
{
    const MipSearchReference &grid = args.grid;
    const int column = 4 * (blockIdx.x * MIP_PREPARE_THREADS + threadIdx.x);
    if (column >= grid.span)
        return;
    const int x = column - MIP_REFERENCE_MARGIN;
    /* The last band overlaps the one before it, so that every band is whole. */
    const int y = min(int(blockIdx.y) * MIP_PREPARE_ROWS - MIP_REFERENCE_MARGIN,
                      grid.height + MIP_REFERENCE_MARGIN - MIP_PREPARE_ROWS);
    FilteredWord rows[MIP_PREPARE_ROWS + 5];
    if (args.whole_only) {
        load_rows<MIP_PREPARE_ROWS>(args.picture, x, y, rows);
        MIP_UNROLL
        for (int i = 0; i < MIP_PREPARE_ROWS; i++)
            grid_word(grid, 0, x, y + i) = rows[i].pixels;
        return;
    }
    load_rows<MIP_PREPARE_ROWS + 5>(args.picture, x, y - 2, rows);
    MIP_UNROLL
    for (int i = 0; i < MIP_PREPARE_ROWS; i++)
        store_grid_words(grid, x, y + i, rows + i);
}

#endif
