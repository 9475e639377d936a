#include "adm/plan.h"

#include <math.h>

static int log2_up(int value)
{
    int bits = 0;
    while (1 << bits < value)
        bits++;
    return bits;
}

static MipAdmShift shift_by(int bits)
{
    return (MipAdmShift){1u << bits >> 1, bits};
}

static MipAdmSpan clipped(int first, int end, int size)
{
    return (MipAdmSpan){mip_max(first, 0), mip_min(end, size)};
}

static MipAdmAxis plan_axis(int input_size)
{
    const int size = (input_size + 1) / 2, margin = mip_max(0, (size - 5) / 10);
    const MipAdmSpan masking = clipped(margin - 1, size - margin + 1, size);
    return (MipAdmAxis){input_size, size, {margin, size - margin}, masking, masking};
}

/* Output i of the next scale reads 2i - 1 .. 2i + 2. */
static void feed_next_scale(MipAdmAxis *axis, MipAdmSpan next)
{
    axis->needed = clipped(mip_min(axis->needed.first, 2 * next.first - 1),
                           mip_max(axis->needed.end, 2 * next.end + 1), axis->size);
}

static void plan_geometry(MipAdmPlan *plan)
{
    MipAdmScale *scales = plan->scales;
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        scales[i].x = plan_axis(i ? scales[i - 1].x.size : (int)plan->shape.width);
        scales[i].y = plan_axis(i ? scales[i - 1].y.size : (int)plan->shape.height);
    }
    for (int i = MIP_ADM_SCALES - 2; i >= 0; i--) {
        feed_next_scale(&scales[i].x, scales[i + 1].x.needed);
        feed_next_scale(&scales[i].y, scales[i + 1].y.needed);
    }
}

/* Samples in the high bits are not shifted down: rounding the columns by as many more bits is the same. */
static void plan_transform(MipAdmScale *scale, int index, MipShape shape)
{
    const int unused_bits = mip_sample_shift(mip_format(shape.format), shape.depth);
    const int column_bits[MIP_ADM_SCALES] = {(int)shape.depth + unused_bits, 0, 16, 16};
    const int row_bits[MIP_ADM_SCALES] = {16, 15, 16, 15};
    scale->sample_bytes = index ? (int)sizeof(int32_t) : mip_sample_bytes(shape.depth);
    scale->sample_mask = ((1u << shape.depth) - 1) << unused_bits;
    scale->column_shift = shift_by(column_bits[index]);
    scale->row_shift = shift_by(row_bits[index]);
}

static void plan_gain(MipAdmScale *scale, double limit)
{
    scale->gain_limit = limit;
    scale->whole_gain = limit == floor(limit) ? (uint32_t)limit : 0;
    scale->gain_ceiling = scale->whole_gain ? (1u << 31) / scale->whole_gain + 1 : 0;
}

/* The shifts keep the sums within 64 bits at any size. */
static void plan_sums(MipAdmScale *scale, int index)
{
    const int columns = scale->x.scored.end - scale->x.scored.first;
    const int rows = scale->y.scored.end - scale->y.scored.first;
    for (int band = 0; band < MIP_ADM_BANDS; band++) {
        const int spare_bits = index ? 0 : band == MIP_ADM_D ? 3 : 4;
        scale->excess_term_shift[band] = shift_by(mip_max(0, log2_up(scale->x.size) - spare_bits));
    }
    scale->excess_row_shift = shift_by(log2_up(scale->y.size));
    const int square_bits[MIP_ADM_SCALES] = {0, 31, 30, 31};
    scale->energy_square_shift = square_bits[index];
    scale->energy_term_shift = shift_by(index ? log2_up(columns) : 0);
    scale->energy_row_shift = shift_by(index ? log2_up(rows) : mip_max(0, log2_up(columns * rows) - 20));
}

MotioninterpStatus mip_adm_plan(MotioninterpContext *context, const MotioninterpAdmOptions *options,
                                MipAdmPlan *plan)
{
    const MotioninterpStatus status = mip_adm_import_options(context, options, plan);
    if (status != MOTIONINTERP_OK)
        return status;
    plan->parts = plan->options.aim ? MIP_ADM_PARTS : 1;
    plan_geometry(plan);
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        plan_transform(&plan->scales[i], i, plan->shape);
        plan_gain(&plan->scales[i], plan->options.gain_limit);
        plan_sums(&plan->scales[i], i);
    }
    return mip_adm_choose_weights(context, plan);
}

MipAdmPyramid mip_adm_carve_pyramid(MipCarver *carver, const MipAdmPlan *plan)
{
    MipAdmPyramid pyramid = {0};
    for (int i = 0; i < MIP_ADM_SCALES - 1; i++) {
        const size_t stride = mip_align((size_t)plan->scales[i].x.size * sizeof(int32_t), MIP_ALIGNMENT);
        for (int picture = 0; picture < MIP_ADM_PICTURES; picture++)
            pyramid.planes[i][picture] =
                (MipPlane){mip_carve(carver, stride * (size_t)plan->scales[i].y.size), (int64_t)stride};
    }
    return pyramid;
}
