/* The wavelet, in registers. A lane has neighbouring positions of one row: it filters the input columns
 * that lie under them, and takes one more from the lane on each side. */
#ifndef MIP_KERNELS_ADM_TRANSFORM_CUH
#define MIP_KERNELS_ADM_TRANSFORM_CUH

#include "kernels/adm/arithmetic.h"
#include "kernels/adm/step.h"
#include "kernels/common/device.cuh"

/* `Sample` is uint8_t or uint16_t at scale 0, else int32_t. */
template <class Sample> struct Lane {
    static constexpr bool finest = sizeof(Sample) < sizeof(int32_t);
    static constexpr int positions = finest ? MIP_ADM_FINEST_PER_LANE : MIP_ADM_COARSE_PER_LANE;
    static constexpr int columns = 2 * positions;
    static constexpr int per_word = sizeof(uint32_t) / sizeof(Sample);
    static constexpr int words = columns / per_word;
};

template <class Sample> struct Window {
    uint32_t words[MIP_ADM_TAPS][Lane<Sample>::words];
};

MIP_SHARED void load_words(const void *address, uint32_t (&words)[2])
{
    const uint2 loaded = __ldg(static_cast<const uint2 *>(address));
    words[0] = loaded.x, words[1] = loaded.y;
}

MIP_SHARED void load_words(const void *address, uint32_t (&words)[4])
{
    const uint4 loaded = __ldg(static_cast<const uint4 *>(address));
    words[0] = loaded.x, words[1] = loaded.y, words[2] = loaded.z, words[3] = loaded.w;
}

/* Columns beyond the fold belong to no position that counts; any sample will do for them. */
template <class Sample>
MIP_SHARED void load_folded(const Sample *row, int first, int size, uint32_t (&words)[Lane<Sample>::words])
{
    constexpr int per_word = Lane<Sample>::per_word;
    MIP_UNROLL
    for (int i = 0; i < Lane<Sample>::columns; i++) {
        const Sample sample = __ldg(row + mip_clamp(mip_adm_fold(first + i, size), 0, size - 1));
        words[i / per_word] |= uint32_t(sample) << i % per_word * 8 * sizeof(Sample);
    }
}

/* The input under the positions from (x, y) on, in both pictures. `windows` is zero on entry. */
template <class Sample>
MIP_SHARED void load_windows(const MipAdmScaleWork &pass, int x, int y,
                             Window<Sample> (&windows)[MIP_ADM_PICTURES])
{
    const MipAdmScale &scale = pass.scale;
    const auto row = [&](int picture, int tap) {
        return reinterpret_cast<const Sample *>(
            mip_row(pass.inputs[picture], mip_adm_fold(2 * y - 1 + tap, scale.y.input_size)));
    };
    if (x >= 0 && 2 * x + Lane<Sample>::columns <= scale.x.input_size) {
        MIP_UNROLL
        for (int i = 0; i < MIP_ADM_PICTURES * MIP_ADM_TAPS; i++)
            load_words(row(i / MIP_ADM_TAPS, i % MIP_ADM_TAPS) + 2 * x,
                       windows[i / MIP_ADM_TAPS].words[i % MIP_ADM_TAPS]);
    } else if (x + Lane<Sample>::positions >= scale.x.needed.first && x <= scale.x.needed.end) {
        MIP_UNROLL
        for (int i = 0; i < MIP_ADM_PICTURES * MIP_ADM_TAPS; i++)
            load_folded(row(i / MIP_ADM_TAPS, i % MIP_ADM_TAPS), 2 * x, scale.x.input_size,
                        windows[i / MIP_ADM_TAPS].words[i % MIP_ADM_TAPS]);
    }
}

/* The half for rounding, less what mid-grey adds to a column. */
MIP_SHARED uint32_t centring_offset(int filter, uint32_t half)
{
    int sum = 0;
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i++)
        sum += mip_adm_tap(filter, i);
    return half - half * uint32_t(sum);
}

MIP_SHARED int32_t filter_column(const MipAdmScale &, const Window<uint8_t> &window, int filter, int column)
{
    const int word = column / 4, two_columns_of_two_rows = column & 2 ? 0x7362 : 0x5140;
    int sum = int(centring_offset(filter, 128));
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i += 2) {
        const uint32_t samples =
            __byte_perm(window.words[i][word], window.words[i + 1][word], two_columns_of_two_rows);
        sum = mip_dot2_bytes(mip_adm_tap_pair(filter, i), samples, column & 1, sum);
    }
    return sum >> 8;
}

/* The uncentred sum may pass 2^31; it wraps, and the offset brings it back. */
MIP_SHARED int32_t filter_column(const MipAdmScale &scale, const Window<uint16_t> &window, int filter,
                                 int column)
{
    uint32_t sum = centring_offset(filter, scale.column_shift.half);
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i++)
        sum += uint32_t(mip_adm_tap(filter, i)) *
               (window.words[i][column / 2] >> column % 2 * 16 & scale.sample_mask);
    return int32_t(sum) >> scale.column_shift.bits;
}

MIP_SHARED int32_t filter_column(const MipAdmScale &scale, const Window<int32_t> &window, int filter,
                                 int column)
{
    int32_t values[MIP_ADM_TAPS];
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i++)
        values[i] = int32_t(window.words[i][column]);
    return mip_adm_filter(filter, values, scale.column_shift);
}

template <bool finest>
MIP_SHARED int32_t filter_row(const MipAdmScale &scale, int filter, const int32_t *columns)
{
    if (!finest)
        return mip_adm_filter(filter, columns, scale.row_shift);
    int32_t sum = 1 << 15;
    MIP_UNROLL
    for (int i = 0; i < MIP_ADM_TAPS; i++)
        sum += mip_adm_tap(filter, i) * columns[i];
    return sum >> 16;
}

template <int positions> struct Coefficients {
    int32_t approximation[positions];
    int32_t details[positions][MIP_ADM_BANDS];
};

/* A whole warp calls this. Its first and last positions lack a neighbour, and get meaningless values. */
template <class Sample>
MIP_SHARED Coefficients<Lane<Sample>::positions> transform(const MipAdmScale &scale,
                                                           const Window<Sample> &window)
{
    constexpr int count = Lane<Sample>::columns;
    constexpr bool finest = Lane<Sample>::finest;
    int32_t columns[MIP_ADM_FILTERS][count + 2];
    MIP_UNROLL
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++) {
        MIP_UNROLL
        for (int i = 0; i < count; i++)
            columns[filter][i + 1] = filter_column(scale, window, filter, i);
        columns[filter][0] = __shfl_up_sync(MIP_ALL_LANES, columns[filter][count], 1);
        columns[filter][count + 1] = __shfl_down_sync(MIP_ALL_LANES, columns[filter][1], 1);
    }
    Coefficients<Lane<Sample>::positions> result;
    MIP_UNROLL
    for (int i = 0; i < Lane<Sample>::positions; i++) {
        result.approximation[i] = filter_row<finest>(scale, MIP_ADM_LOW, &columns[MIP_ADM_LOW][2 * i]);
        MIP_UNROLL
        for (int band = 0; band < MIP_ADM_BANDS; band++)
            result.details[i][band] = filter_row<finest>(scale, mip_adm_row_filter(band),
                                                         &columns[mip_adm_column_filter(band)][2 * i]);
    }
    return result;
}

#endif
