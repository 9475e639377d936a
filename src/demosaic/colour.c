#include "demosaic/colour.h"

#include <math.h>

/* With 16-bit samples, a row's sum then fits 32 bits. */
enum { MATRIX_ONE = 1 << MIP_MATRIX_BITS, ROW_LIMIT = 8 };

/* It is the running sums that are rounded, so that a row that adds up to 1 still does. */
static bool round_row(const float row[3], int factors[3])
{
    double sum = 0, before = 0, magnitudes = 0;
    for (int i = 0; i < 3; i++) {
        sum += (double)row[i] * MATRIX_ONE;
        const double factor = round(sum) - before;
        magnitudes += fabs(factor);
        if (!(magnitudes < ROW_LIMIT * MATRIX_ONE))
            return false;
        factors[i] = (int)factor;
        before += factor;
    }
    return true;
}

MotioninterpStatus mip_demosaic_plan_matrix(MotioninterpContext *context, const float *matrix,
                                            MipDemosaicPlan *plan)
{
    static const char *const names[] = {"red", "green", "blue"};
    const bool reversed = mip_format(plan->result_shape.format)->components[0].offset != 0;
    MipDemosaicMatrix rounded = {0};
    for (int y = 0; matrix && y < 3; y++) {
        const float *row = matrix + 3 * y;
        int factors[3];
        if (!round_row(row, factors))
            return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                            "the matrix's row for %s is %g, %g, %g, but its magnitudes must add up to less "
                            "than %d",
                            names[y], (double)row[0], (double)row[1], (double)row[2], ROW_LIMIT);
        for (int x = 0; x < 3; x++) {
            rounded.factors[reversed ? 2 - y : y][reversed ? 2 - x : x] = factors[x];
            rounded.active |= factors[x] != (x == y ? MATRIX_ONE : 0);
        }
    }
    plan->args.matrix = rounded;
    return MOTIONINTERP_OK;
}

static double encode_srgb(double light)
{
    return light <= 0.0031308 ? 12.92 * light : 1.055 * pow(light, 1 / 2.4) - 0.055;
}

MotioninterpStatus mip_demosaic_make_curve(MotioninterpContext *context, const MipDemosaicPlan *plan,
                                           MipBuffer *table)
{
    if (plan->curve == MOTIONINTERP_CURVE_LINEAR)
        return MOTIONINTERP_OK;
    const int maximum = plan->args.maximum;
    const size_t bytes = (size_t)(maximum + 1) * sizeof(uint16_t);
    uint16_t *values = mip_alloc(context, bytes);
    if (!values)
        return MOTIONINTERP_ERR_MEMORY;
    for (int i = 0; i <= maximum; i++)
        values[i] = (uint16_t)lround(plan->args.result_maximum * encode_srgb((double)i / maximum));
    const MotioninterpStatus status = mip_buffer_copy_of(context, values, bytes, table);
    mip_free(values);
    return status;
}
