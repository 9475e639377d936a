/* Contrast sensitivity: the weight of each band. Every rounding to single precision here is part of the
 * definition. */
#include <math.h>

#include "adm/plan.h"

/* Bands H and V share a weight. */
enum { STRAIGHT, DIAGONAL, ORIENTATIONS };

typedef struct Table {
    uint32_t mode, display_height;
    double view_distance;
    double weights[ORIENTATIONS][MIP_ADM_SCALES];
} Table;

static const Table tables[] = {
    {2, 720, 5, {{0.010144, 0.022561, 0.040309, 0.05672}, {0.003463, 0.010282, 0.021839, 0.034641}}},
    {2, 1080, 3, {{0.01183, 0.025026, 0.04295, 0.058621}, {0.004302, 0.011778, 0.023918, 0.035901}}},
    {2, 1080, 5, {{0.004212, 0.014809, 0.029642, 0.047464}, {0.000984, 0.005852, 0.0146, 0.027574}}},
    {2, 2160, 3, {{0.00226, 0.01183, 0.025026, 0.04295}, {0.000479, 0.004302, 0.011778, 0.023918}}},
    {2, 2160, 5, {{0.000092, 0.004212, 0.014809, 0.029642}, {0.00005, 0.000984, 0.005852, 0.0146}}},
    {3, 720, 5, {{0.009689, 0.020577, 0.034162, 0.044523}, {0.003302, 0.009579, 0.019661, 0.030318}}},
    {3, 1080, 3, {{0.011249, 0.022606, 0.03593, 0.045673}, {0.004097, 0.010921, 0.02143, 0.031313}}},
    {3, 1080, 5, {{0.004052, 0.013939, 0.026298, 0.038833}, {0.000927, 0.005544, 0.013415, 0.024515}}},
    {3, 2160, 3, {{0.002166, 0.011249, 0.022606, 0.03593}, {0.000447, 0.004097, 0.010921, 0.02143}}},
    {3, 2160, 5, {{0.000077, 0.004052, 0.013939, 0.026298}, {0.000045, 0.000927, 0.005544, 0.013415}}},
};

static const Table *find_table(const MotioninterpAdmOptions *options)
{
    const bool like_1080_at_3 = options->display_height == 2160 && options->view_distance == 1.5;
    const uint32_t height = like_1080_at_3 ? 1080 : options->display_height;
    const double distance = like_1080_at_3 ? 3 : options->view_distance;
    for (size_t i = 0; i < MIP_COUNT(tables); i++) {
        if (tables[i].mode == options->csf_mode && tables[i].display_height == height &&
            tables[i].view_distance == distance)
            return &tables[i];
    }
    return NULL;
}

/* The reciprocal of the quantiser step at which a band's noise becomes visible. */
static float formula_weight(double view, int scale, int orientation)
{
    static const float amplitudes[ORIENTATIONS][MIP_ADM_SCALES] = {{0.67234f, 0.41317f, 0.22727f, 0.11792f},
                                                                   {0.72709f, 0.49428f, 0.28688f, 0.15214f}};
    const float pixels_per_degree = (float)(view * M_PI / 180);
    const double obliqueness = orientation == DIAGONAL ? 0.534f : 1;
    const float detuning = (float)log10((double)(2 << scale) * 0.401f * obliqueness / pixels_per_degree);
    const float exponent = 0.466f * detuning * detuning;
    const float step = (float)(2.0 * 0.495f * pow(10, exponent) / amplitudes[orientation][scale]);
    return (float)(1.0 / step);
}

static int32_t integer_weight(float weight, int scale, int orientation, bool default_formula)
{
    if (scale > 0)
        return (int32_t)ldexp(weight, 32);
    if (default_formula) /* libvmaf's constants, slightly above what its formula gives */
        return orientation == DIAGONAL ? 49417 : 36453;
    return (int32_t)ldexp(weight, orientation == DIAGONAL ? 23 : 21);
}

MotioninterpStatus mip_adm_choose_weights(MotioninterpContext *context, MipAdmPlan *plan)
{
    const MotioninterpAdmOptions *options = &plan->options;
    const Table *table = find_table(options);
    if (!table && options->csf_mode != MOTIONINTERP_ADM_CSF_FORMULA)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "ADM: CSF mode %u has no table for display height %u at view distance %.10g; "
                        "it has 720 at 5, 1080 at 3 or 5, and 2160 at 1.5, 3 or 5",
                        options->csf_mode, options->display_height, options->view_distance);
    const double view = options->view_distance * options->display_height;
    const bool default_formula = !table && fabs(view - MIP_ADM_DEFAULT_VIEW) < 1e-8;
    for (int scale = 0; scale < MIP_ADM_SCALES; scale++) {
        for (int band = 0; band < MIP_ADM_BANDS; band++) {
            const int orientation = band == MIP_ADM_D ? DIAGONAL : STRAIGHT;
            const float weight =
                table ? (float)table->weights[orientation][scale] : formula_weight(view, scale, orientation);
            plan->sensitivity[scale][band] = weight;
            plan->scales[scale].weights[band] = integer_weight(weight, scale, orientation, default_formula);
        }
    }
    return MOTIONINTERP_OK;
}
