#include <type_traits>

#include "kernels/enhance/run.cuh"

#include "kernels/enhance/arithmetic.h"
#include "kernels/enhance/tiles.h"

namespace
{

constexpr int ROWS = MIP_ENHANCE_ROWS;

/* A thread's part of the picture. The parameters are those of MIP_ENHANCE_LAYOUTS. */
template <class Sample, bool SHARPENS, bool RGB, int STEP, int SHIFT_X, int BYTES> struct Tile {
    static constexpr bool DEEP = sizeof(Sample) > 1, PACKED = RGB && STEP > 1;
    static constexpr int PIXELS = BYTES / sizeof(Sample), CHROMAS = PIXELS >> SHIFT_X;
    /* Only the layouts of the formats with their values in the high bits pay for a shift. */
    static constexpr bool PAIRED = STEP == 2, MAY_BE_HIGH = PAIRED || (!RGB && STEP == 1 && SHIFT_X == 0);
    /* Luma comes from the first planes, and chroma lies in the next. */
    static constexpr int LUMA_STEP = PACKED ? STEP : 1, LUMA_PLANES = RGB && !PACKED ? 3 : 1;
    static constexpr int CHROMA_STEP = PAIRED ? 2 : 1, CHROMA_PLANES = RGB || !STEP ? 0 : 2 / CHROMA_STEP;

    template <int COUNT, int RUN_STEP, int PLANES> struct Runs {
        SampleRun<Sample, COUNT * RUN_STEP> planes[PLANES ? PLANES : 1];

        __device__ __forceinline__ int stored(int component, int x) const
        {
            return RUN_STEP > 1 ? planes[0].get(x * RUN_STEP + component) : planes[component].get(x);
        }
    };
    using Tint = std::conditional_t<DEEP, int64_t, int>;
    using PixelRow = Runs<PIXELS, LUMA_STEP, LUMA_PLANES>;
    using ChromaRow = Runs<CHROMAS, CHROMA_STEP, CHROMA_PLANES>;

    const MipEnhanceArgs &args;
    int left, top;
    bool whole;

    __device__ __forceinline__ int value(int stored) const
    {
        if constexpr (!DEEP)
            return stored;
        const int low = MAY_BE_HIGH ? stored >> args.source.shift : stored;
        return PAIRED ? low : min(low, mip_greatest_sample(&args));
    }

    __device__ __forceinline__ int tinted(int64_t tint, int level) const
    {
        const int sample = mip_tinted(DEEP, tint, level, args.level_factor);
        if constexpr (!DEEP)
            return sample;
        return mip_clamp(sample, 0, mip_greatest_sample(&args)) << (MAY_BE_HIGH ? args.result.shift : 0);
    }

    static __device__ __forceinline__ Sample *at(MipPlane plane, int sample, int y)
    {
        return reinterpret_cast<Sample *>(mip_row(plane, y)) + sample;
    }

    /* How many of the tile's columns a plane has. */
    __device__ __forceinline__ int present(int shift) const
    {
        return (args.width - left + (1 << shift) - 1) >> shift;
    }

    template <int COUNT, int RUN_STEP, int PLANES>
    __device__ __forceinline__ void load(Runs<COUNT, RUN_STEP, PLANES> &runs, int plane, int shift,
                                         int y) const
    {
        MIP_UNROLL
        for (int i = 0; i < PLANES; i++)
            runs.planes[i].load(at(args.source.planes[plane + i], (left >> shift) * RUN_STEP, y), whole,
                                present(shift) * RUN_STEP, RUN_STEP);
    }

    template <int COUNT>
    __device__ __forceinline__ void store(const int (&values)[COUNT], int plane, int shift, int y) const
    {
        const int step = COUNT / (PIXELS >> shift);
        SampleRun<Sample, COUNT> run;
        run.pack(values);
        run.store(at(args.result.planes[plane], (left >> shift) * step, y), whole, present(shift) * step);
    }

    __device__ __forceinline__ int luma(const PixelRow &row, int x) const
    {
        if constexpr (RGB)
            return mip_weighted_luma(args.luma_weights, value(row.stored(0, x)), value(row.stored(1, x)),
                                     value(row.stored(2, x)));
        return value(row.stored(0, x));
    }

    __device__ __forceinline__ int lone_luma(int x, int y) const
    {
        int colours[3];
        MIP_UNROLL
        for (int c = 0; c < (RGB ? 3 : 1); c++)
            colours[c] = value(*at(args.source.planes[c], mip_clamp(x, 0, args.width - 1) * LUMA_STEP, y));
        if constexpr (RGB)
            return mip_weighted_luma(args.luma_weights, colours[0], colours[1], colours[2]);
        return colours[0];
    }

    __device__ __forceinline__ int row_within(int row) const
    {
        return mip_clamp(top + row, 0, args.height - 1);
    }

    /* With one pixel more on each side. */
    __device__ __forceinline__ void widen(int (&lumas)[PIXELS + 2], const PixelRow &pixels, int row) const
    {
        lumas[0] = lone_luma(left - 1, row_within(row));
        lumas[PIXELS + 1] = lone_luma(left + PIXELS, row_within(row));
        MIP_UNROLL
        for (int x = 0; x < PIXELS; x++)
            lumas[x + 1] = luma(pixels, x);
    }

    __device__ __forceinline__ void sharpen(int (&lumas)[ROWS][PIXELS], const PixelRow (&pixels)[ROWS]) const
    {
        int around[ROWS + 2][PIXELS + 2];
        MIP_UNROLL
        for (int row = -1; row <= ROWS; row++) {
            PixelRow outer;
            const bool own = row >= 0 && row < ROWS;
            if (!own)
                load(outer, 0, 0, row_within(row));
            widen(around[row + 1], own ? pixels[row] : outer, row);
        }
        MIP_UNROLL
        for (int row = 0; row < ROWS; row++) {
            MipLumaColumn columns[PIXELS + 2];
            MIP_UNROLL
            for (int x = 0; x < PIXELS + 2; x++)
                columns[x] = mip_luma_column(around[row][x], around[row + 1][x], around[row + 2][x]);
            MIP_UNROLL
            for (int x = 0; x < PIXELS; x++)
                lumas[row][x] = mip_sharpened(around[row + 1][x + 1], columns[x], columns[x + 1],
                                              columns[x + 2], args.sharpen);
        }
    }

    __device__ __forceinline__ int level(int of_luma) const
    {
        return __ldg(args.curve + of_luma);
    }

    __device__ __forceinline__ int64_t tint(int component, const ChromaRow &chroma, int x) const
    {
        if constexpr (CHROMA_PLANES == 0)
            return mip_tint(DEEP, args.mixes[component], 0, 0);
        return mip_tint(DEEP, args.mixes[component], value(chroma.stored(0, x)), value(chroma.stored(1, x)));
    }

    __device__ __forceinline__ void write_rgb(const int (&lumas)[PIXELS], const PixelRow &pixels, int y) const
    {
        int values[LUMA_PLANES][PIXELS * LUMA_STEP];
        MIP_UNROLL
        for (int x = 0; x < PIXELS; x++) {
            const int green = value(pixels.stored(1, x)), own = level(lumas[x]);
            const int u = value(pixels.stored(0, x)) - green, v = value(pixels.stored(2, x)) - green;
            MIP_UNROLL
            for (int c = 0; c < (PACKED ? STEP : 3); c++)
                (PACKED ? values[0][x * STEP + c] : values[c][x]) =
                    c == MIP_ALPHA ? pixels.stored(c, x) : tinted(mip_tint(DEEP, args.mixes[c], u, v), own);
        }
        MIP_UNROLL
        for (int plane = 0; plane < LUMA_PLANES; plane++)
            store(values[plane], plane, 0, y);
    }

    __device__ __forceinline__ void write_luma(const int (&lumas)[PIXELS], const Tint (&tints)[CHROMAS],
                                               int y) const
    {
        int values[PIXELS];
        MIP_UNROLL
        for (int x = 0; x < PIXELS; x++)
            values[x] = tinted(tints[x >> SHIFT_X], level(lumas[x]));
        store(values, 0, 0, y);
    }

    __device__ __forceinline__ void write_chroma(const ChromaRow &chroma, int y) const
    {
        int values[2 / CHROMA_STEP][CHROMAS * CHROMA_STEP];
        MIP_UNROLL
        for (int i = 0; i < 2 * CHROMAS; i++) {
            const int x = i / 2, which = i % 2;
            (CHROMA_STEP == 2 ? values[0][i] : values[which][x]) = tinted(tint(1 + which, chroma, x), 0);
        }
        MIP_UNROLL
        for (int plane = 0; plane < CHROMA_PLANES; plane++)
            store(values[plane], 1 + plane, SHIFT_X, y);
    }

    __device__ __forceinline__ void copy_alpha(int y) const
    {
        Runs<PIXELS, 1, 1> alpha;
        load(alpha, MIP_ALPHA, 0, y);
        alpha.planes[0].store(at(args.result.planes[MIP_ALPHA], left, y), whole, present(0));
    }

    /* All loads come first, so that they are under way together. */
    __device__ __forceinline__ void enhance() const
    {
        const int shift_y = args.sampling.shift_y;
        PixelRow pixels[ROWS];
        ChromaRow chromas[ROWS];
        MIP_UNROLL
        for (int row = 0; row < ROWS; row++) {
            load(pixels[row], 0, 0, row_within(row));
            if (!(row & shift_y))
                load(chromas[row], 1, SHIFT_X, row_within(row) >> shift_y);
        }
        int lumas[ROWS][PIXELS];
        if constexpr (SHARPENS) {
            sharpen(lumas, pixels);
        } else {
            MIP_UNROLL
            for (int i = 0; i < ROWS * PIXELS; i++)
                lumas[i / PIXELS][i % PIXELS] = luma(pixels[i / PIXELS], i % PIXELS);
        }
        Tint tints[CHROMAS]; /* of luma */
        MIP_UNROLL
        for (int row = 0; row < ROWS; row++) {
            const int y = top + row;
            if (y >= args.height)
                break;
            if constexpr (RGB) {
                write_rgb(lumas[row], pixels[row], y);
            } else {
                if (!(row & shift_y)) {
                    write_chroma(chromas[row], y >> shift_y);
                    MIP_UNROLL
                    for (int x = 0; x < CHROMAS; x++)
                        tints[x] = tint(0, chromas[row], x);
                }
                write_luma(lumas[row], tints, y);
            }
            if (!PACKED && STEP && args.sampling.components > MIP_ALPHA)
                copy_alpha(y);
        }
    }
};

template <class Sample, bool SHARPENS, bool RGB, int STEP, int SHIFT_X, int BYTES>
MIP_SHARED void enhance_tile(const MipEnhanceArgs &args)
{
    constexpr int PIXELS = BYTES / sizeof(Sample);
    const unsigned index = blockIdx.x * MIP_ENHANCE_THREADS + threadIdx.x,
                   columns = mip_ceil_div(args.width, PIXELS);
    const int left = index % columns * PIXELS, top = index / columns * ROWS;
    if (top < args.height)
        Tile<Sample, SHARPENS, RGB, STEP, SHIFT_X, BYTES>{args, left, top, left + PIXELS <= args.width}
            .enhance();
}

} // namespace

/* The enhancer's pass, for each layout and size of sample, with and without sharpening. Reference: rows.h.
 * Mapping: a thread takes a tile of MIP_ENHANCE_ROWS rows and up to 16 pixels, with their chroma.
 *          Tiles are in raster order.
 * Traffic: each sample is read once and written once, up to 16 bytes at a time. The curve, and the
 *          neighbours for sharpening, come from the caches.
 * Edges:   coordinates clamp. The last tile of a row goes sample by sample if it is not whole.
 * Exact:   the arithmetic is that of arithmetic.h, and threads share nothing. */
#define DEFINE_KERNEL(name, Sample, sharpens, ...)                          \
    MIP_KERNEL(name, MipEnhanceArgs, MIP_ENHANCE_THREADS, sharpens ? 4 : 8) \
    {                                                                       \
        enhance_tile<Sample, sharpens, __VA_ARGS__>(args);                  \
    }
#define DEFINE_KERNELS(name, ...)                                    \
    DEFINE_KERNEL(enhance_##name##_8, uint8_t, false, __VA_ARGS__)   \
    DEFINE_KERNEL(enhance_##name##_16, uint16_t, false, __VA_ARGS__) \
    DEFINE_KERNEL(sharpen_##name##_8, uint8_t, true, __VA_ARGS__)    \
    DEFINE_KERNEL(sharpen_##name##_16, uint16_t, true, __VA_ARGS__)
MIP_ENHANCE_LAYOUTS(DEFINE_KERNELS)
