/* All inline PTX, and the instructions that only some GPUs have. Each has a portable twin. */
#ifndef MIP_KERNELS_COMMON_PTX_CUH
#define MIP_KERNELS_COMMON_PTX_CUH

/* sum + the absolute differences of four unsigned bytes. */
MIP_SHARED uint32_t mip_sad4(uint32_t a, uint32_t b, uint32_t sum)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ >= 1200
    /* These cards emulate the instruction below with five, and this with four. */
    sum = __dp4a(__vabsdiffu4(a, b), 0x01010101u, sum);
#elif defined(__CUDA_ARCH__)
    asm("vabsdiff4.u32.u32.u32.add %0, %1, %2, %0;" : "+r"(sum) : "r"(a), "r"(b));
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += mip_abs(int(a >> shift & 255) - int(b >> shift & 255));
#endif
    return sum;
}

/* sum + the dot product of four unsigned samples and four signed taps. */
MIP_SHARED int mip_dot4(uint32_t samples, uint32_t taps, int sum)
{
#ifdef __CUDA_ARCH__
    asm("dp4a.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(samples), "r"(taps));
#else
    for (int shift = 0; shift < 32; shift += 8)
        sum += int(samples >> shift & 255) * int8_t(taps >> shift);
#endif
    return sum;
}

/* sum + the dot product of two unsigned 16-bit samples and the low two of four signed taps. */
MIP_SHARED int mip_dot2_low(uint32_t samples, uint32_t taps, int sum)
{
#ifdef __CUDA_ARCH__
    asm("dp2a.lo.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(samples), "r"(taps));
    return sum;
#else
    return sum + int(samples & 0xffff) * int8_t(taps) + int(samples >> 16) * int8_t(taps >> 8);
#endif
}

/* The same with the high two taps. */
MIP_SHARED int mip_dot2_high(uint32_t samples, uint32_t taps, int sum)
{
#ifdef __CUDA_ARCH__
    asm("dp2a.hi.u32.s32 %0, %1, %2, %0;" : "+r"(sum) : "r"(samples), "r"(taps));
    return sum;
#else
    return mip_dot2_low(samples, taps >> 16, sum);
#endif
}

/* sum + the dot product of two signed 16-bit taps and the low (`half` 0) or high two of four unsigned bytes.
 */
MIP_SHARED int mip_dot2_bytes(uint32_t taps, uint32_t samples, int half, int sum)
{
#ifdef __CUDA_ARCH__
    if (half)
        asm("dp2a.hi.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(taps), "r"(samples));
    else
        asm("dp2a.lo.s32.u32 %0, %1, %2, %0;" : "+r"(sum) : "r"(taps), "r"(samples));
    return sum;
#else
    samples >>= 16 * half;
    return sum + int16_t(taps) * int(samples & 255) + int16_t(taps >> 16) * int(samples >> 8 & 255);
#endif
}

/* 1 / value for a normal number, to within one unit in the last place. The twins may differ by that. */
MIP_SHARED float mip_rough_inverse(float value)
{
#ifdef __CUDA_ARCH__
    asm("rcp.approx.ftz.f32 %0, %0;" : "+f"(value));
    return value;
#else
    return 1 / value;
#endif
}

/* Four values, each clamped to 0..255, as bytes with `a` lowest. */
MIP_SHARED uint32_t mip_pack_bytes(int a, int b, int c, int d)
{
#ifdef __CUDA_ARCH__
    uint32_t high, packed;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(high) : "r"(d), "r"(c));
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, %3;" : "=r"(packed) : "r"(b), "r"(a), "r"(high));
    return packed;
#else
    return uint32_t(mip_clamp(a, 0, 255)) | uint32_t(mip_clamp(b, 0, 255)) << 8 |
           uint32_t(mip_clamp(c, 0, 255)) << 16 | uint32_t(mip_clamp(d, 0, 255)) << 24;
#endif
}

/* dividend / divisor, for dividend >= 0, a quotient below 2^16 and dividend + divisor below 2^31. The
 * estimate, rounded by adding 1.5 * 2^23, is right or one too great, and the remainder tells which. */
MIP_SHARED int mip_small_quotient(int dividend, int divisor)
{
#ifdef __CUDA_ARCH__
    float reciprocal;
    asm("rcp.approx.ftz.f32 %0, %1;" : "=f"(reciprocal) : "f"(float(divisor)));
    const int estimate = __float_as_int(__fmaf_rn(float(dividend), reciprocal, 12582912.0f)) - 0x4b400000;
    return estimate + ((dividend - estimate * divisor) >> 31);
#else
    return dividend / divisor;
#endif
}

/* address + stride. In an unrolled loop the compiler would make a product of 64 bits of each row's address,
 * which takes up to eight instructions instead of two. */
MIP_SHARED const uint8_t *mip_next_row(const uint8_t *address, unsigned stride)
{
#ifdef __CUDA_ARCH__
    asm("add.u64 %0, %0, %1;" : "+l"(address) : "l"(uint64_t(stride)));
    return address;
#else
    return address + stride;
#endif
}

/* Whether `holds` in all lanes that happen to run together here. It keeps a warp on one path, where the
 * general path gives the same result as the special one. */
MIP_SHARED bool mip_all_present(bool holds)
{
#ifdef __CUDA_ARCH__
    return __all_sync(__activemask(), holds);
#else
    return holds;
#endif
}

#ifdef __CUDA_ARCH__
/* Two rows of mip_multiply_slab(), for two of a lane's four channels. Turing has only the instruction for
 * one. */
MIP_SHARED void mip_multiply_rows(int (&upper)[4], int (&lower)[4], int first, uint32_t upper_inputs,
                                  uint32_t lower_inputs, uint32_t weights)
{
#if __CUDA_ARCH__ >= 800
    asm("mma.sync.aligned.m16n8k16.row.col.s32.u8.s8.s32 {%0, %1, %2, %3}, {%4, %5}, {%6}, {%0, %1, %2, %3};"
        : "+r"(upper[first]), "+r"(upper[first + 2]), "+r"(lower[first]), "+r"(lower[first + 2])
        : "r"(upper_inputs), "r"(lower_inputs), "r"(weights));
#else
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(upper[first]), "+r"(upper[first + 2])
        : "r"(upper_inputs), "r"(weights));
    asm("mma.sync.aligned.m8n8k16.row.col.s32.u8.s8.s32 {%0, %1}, {%2}, {%3}, {%0, %1};"
        : "+r"(lower[first]), "+r"(lower[first + 2])
        : "r"(lower_inputs), "r"(weights));
#endif
}
#else
/* A lane's share of mip_multiply_slab(). */
MIP_SHARED MIP_UNCHECKED void mip_multiply_words(int (&sums)[4][4], const int16_t (&vectors)[4][16],
                                                 const int16_t (&matrix)[4][16])
{
    for (int i = 0; i < 16; i++) {
        int sum = 0;
        MIP_KEEP_LOOP
        for (int k = 0; k < 16; k++)
            sum += vectors[i / 4][k] * matrix[i % 4][k];
        sums[i / 4][i % 4] += sum;
    }
}
#endif

/* For a whole warp: four rows of eight vectors of 16 unsigned bytes, times a matrix of 16x16 signed bytes.
 * Lane 4c + w has word w of column c's vectors, and adds their outputs 4w to 4w + 3 to its sums. Its weights
 * are word w of outputs 2c and 2c + 1. */
MIP_SHARED void mip_multiply_slab(int (&sums)[4][4], const uint32_t (&inputs)[4], uint2 weights)
{
#ifdef __CUDA_ARCH__
    MIP_UNROLL
    for (int y = 0; y < 4; y += 2) {
        mip_multiply_rows(sums[y], sums[y + 1], 0, inputs[y], inputs[y + 1], weights.x);
        mip_multiply_rows(sums[y], sums[y + 1], 1, inputs[y], inputs[y + 1], weights.y);
    }
#else
    __shared__ struct {
        int16_t vectors[8][4][16], matrix[4][4][16];
    } warps[32];
    auto &shared = warps[threadIdx.x / 32];
    const unsigned column = threadIdx.x % 32 / 4, word = threadIdx.x % 4;
    for (int i = 0; i < 4; i++) {
        for (int y = 0; y < 4; y++)
            shared.vectors[column][y][4 * word + i] = uint8_t(inputs[y] >> 8 * i);
        shared.matrix[column / 2][column % 2 * 2][4 * word + i] = int8_t(weights.x >> 8 * i);
        shared.matrix[column / 2][column % 2 * 2 + 1][4 * word + i] = int8_t(weights.y >> 8 * i);
    }
    __syncwarp();
    mip_multiply_words(sums, shared.vectors[column], shared.matrix[word]);
    __syncwarp();
#endif
}

/* The sum over a whole warp, in every lane. */
MIP_SHARED int mip_warp_sum(int value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    for (int distance = 16; distance; distance >>= 1)
        value += __shfl_xor_sync(0xffffffffu, value, distance);
    return value;
#else
    return __reduce_add_sync(0xffffffffu, value);
#endif
}

/* The least value of a whole warp, in every lane. */
MIP_SHARED uint32_t mip_warp_min(uint32_t value)
{
#if defined(__CUDA_ARCH__) && __CUDA_ARCH__ < 800
    for (int distance = 16; distance; distance >>= 1)
        value = min(value, __shfl_xor_sync(0xffffffffu, value, distance));
    return value;
#else
    return __reduce_min_sync(0xffffffffu, value);
#endif
}

#endif
