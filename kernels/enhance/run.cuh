/* Neighbouring samples of a row, held in registers as they lie in memory. */
#ifndef MIP_KERNELS_ENHANCE_RUN_CUH
#define MIP_KERNELS_ENHANCE_RUN_CUH

#include "kernels/common/device.cuh"

/* A run starts at a multiple of its size, in a row that is aligned to 16 bytes. */
template <class Sample, int COUNT> struct SampleRun {
    static constexpr int IN_WORD = 4 / sizeof(Sample), BITS = 8 * sizeof(Sample), WORDS = COUNT / IN_WORD;
    static constexpr int AT_ONCE = WORDS % 4 == 0 ? 4 : WORDS % 2 == 0 ? 2 : 1;
    struct __align__(4 * AT_ONCE) Piece
    {
        uint32_t words[AT_ONCE];
    };

    Piece pieces[WORDS / AT_ONCE];

    __device__ __forceinline__ uint32_t &word(int i)
    {
        return pieces[i / AT_ONCE].words[i % AT_ONCE];
    }

    __device__ __forceinline__ int get(int i) const
    {
        const uint32_t held = pieces[i / IN_WORD / AT_ONCE].words[i / IN_WORD % AT_ONCE];
        return __byte_perm(held, 0, IN_WORD == 4 ? 0x4440 + i % 4 : 0x4410 + i % 2 * 0x22);
    }

    /* Drops the first sample, and appends one. */
    __device__ __forceinline__ void advance(uint32_t sample)
    {
        MIP_UNROLL
        for (int i = 0; i < WORDS; i++)
            word(i) = __funnelshift_r(word(i), i + 1 < WORDS ? word(i + 1) : sample, BITS);
    }

    /* Unless the run is `whole`, only the first `present` samples exist, and the last pixel of `step` samples
     * is repeated. That is rare, so its loops are kept small. */
    __device__ __forceinline__ void load(const Sample *from, bool whole, int present, int step)
    {
        if (whole) {
            MIP_UNROLL
            for (int i = 0; i < WORDS / AT_ONCE; i++)
                pieces[i] = reinterpret_cast<const Piece *>(from)[i];
            return;
        }
        *this = {};
#pragma unroll 1
        for (int i = 0, at = 0; i < COUNT; i++, at += at + 1 < present ? 1 : 1 - step)
            advance(from[at]);
    }

    /* This uses the run up. */
    __device__ __forceinline__ void store(Sample *to, bool whole, int present)
    {
        if (whole) {
            MIP_UNROLL
            for (int i = 0; i < WORDS / AT_ONCE; i++)
                reinterpret_cast<Piece *>(to)[i] = pieces[i];
            return;
        }
#pragma unroll 1
        for (int i = 0; i < present; i++, advance(0))
            to[i] = Sample(word(0));
    }

    /* Bytes are clipped here; deeper values must fit. */
    __device__ __forceinline__ void pack(const int (&values)[COUNT])
    {
        MIP_UNROLL
        for (int i = 0; i < WORDS; i++) {
            const int *first = values + i * IN_WORD;
            if constexpr (IN_WORD == 4)
                word(i) = mip_pack_bytes(first[0], first[1], first[2], first[3]);
            else
                word(i) = __byte_perm(first[0], first[1], 0x5410);
        }
    }
};

#endif
