/* From the integer sums to the scores. The precision and order of each operation are part of the
 * definition. */
#include <math.h>

#include "adm/plan.h"

/* cbrtf(), and pow() rounded to single, each differ from this now and then. */
static float cube_root(float value)
{
    return powf(value, 0x1.555556p-2f);
}

static float visible_cubes(const MipAdmPlan *plan, int index, int band, uint64_t sum)
{
    const int fraction_bits[MIP_ADM_SCALES] = {band == MIP_ADM_D ? 57 : 52, 45, 39, 36};
    const MipAdmScale *scale = &plan->scales[index];
    const int bits =
        fraction_bits[index] - scale->excess_term_shift[band].bits - scale->excess_row_shift.bits;
    return index ? ldexpf((float)(int64_t)sum, -bits) : (float)ldexp((double)(int64_t)sum, -bits);
}

static float reference_cubes(const MipAdmPlan *plan, int index, int band, uint64_t sum)
{
    const int fraction_bits[MIP_ADM_SCALES] = {18, 32, 27, 23};
    const MipAdmScale *scale = &plan->scales[index];
    const int bits = fraction_bits[index] - scale->energy_term_shift.bits - scale->energy_row_shift.bits;
    return (float)(ldexp((double)sum, -bits) * pow(plan->sensitivity[index][band], 3));
}

static float pool_scale(const MipAdmPlan *plan, const MipAdmPairSums *sums, int index, int kind)
{
    const MipAdmSpan x = plan->scales[index].x.scored, y = plan->scales[index].y.scored;
    const int area = (x.end - x.first) * (y.end - y.first);
    const float bias = kind == MIP_ADM_ADDITIVE ? 0 : cube_root((float)(area * plan->options.noise_weight));
    float total = 0;
    for (int band = 0; band < MIP_ADM_BANDS; band++) {
        const uint64_t sum = sums->scales[index].of[kind][band];
        total += cube_root(kind == MIP_ADM_ENERGY ? reference_cubes(plan, index, band, sum)
                                                  : visible_cubes(plan, index, band, sum)) +
                 bias;
    }
    return total;
}

static double zero_if_negligible(const MipAdmPlan *plan, double total)
{
    return total < 1e-10 * (plan->shape.width * plan->shape.height) / (1920 * 1080) ? 0 : total;
}

static void add_aim(const MipAdmPlan *plan, const MipAdmPairSums *sums, double energy,
                    MotioninterpAdmScores *scores)
{
    double additive = 0;
    for (int i = 0; i < MIP_ADM_SCALES; i++)
        additive += pool_scale(plan, sums, i, MIP_ADM_ADDITIVE);
    scores->aim = additive / energy;
    const double weight = plan->options.detail_weight;
    const double combined = scores->adm2 * weight + (1 - scores->aim) * (1 - weight);
    scores->adm3 = combined < plan->options.adm3_floor ? plan->options.adm3_floor : combined;
}

MotioninterpAdmScores mip_adm_pool(const MipAdmPlan *plan, const MipAdmPairSums *sums)
{
    MotioninterpAdmScores scores = {.has_aim = plan->options.aim, .aim = NAN, .adm3 = NAN};
    double restored = 0, energy = 0;
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        const double numerator = pool_scale(plan, sums, i, MIP_ADM_RESTORED);
        const double denominator = pool_scale(plan, sums, i, MIP_ADM_ENERGY);
        scores.scales[i] = numerator / denominator;
        restored += numerator;
        energy += denominator;
    }
    energy = zero_if_negligible(plan, energy);
    scores.adm2 = energy == 0 ? 1 : zero_if_negligible(plan, restored) / energy;
    if (scores.has_aim && energy != 0)
        add_aim(plan, sums, energy, &scores);
    return scores;
}
