#include "motion/x86/estimate_avx2.h"

#include "motion/dsp.h"

MIP_MOTION_PASSES(MIP_DEFINE_PASS_ROW)

/* The scene's motion is the same for all blocks. */
__attribute__((flatten)) static void unlight_row_avx2(const void *opaque, int columns, int y, int z)
{
    const MipUnlightArgs args = *(const MipUnlightArgs *)opaque;
    const MipVector scene_motion = mip_scene_motion(&args);
    for (int x = 0; x < columns; x++)
        mip_unlight_block(&args, (MipItem){x, y, z, 0, 1, 1}, scene_motion);
}

MipMotionDsp mip_motion_dsp_avx2(MipMotionDsp dsp)
{
    MIP_MOTION_PASSES(MIP_ENTER_PASS_ROW)
    dsp.passes[MIP_PASS_estimate] = dsp.passes[MIP_PASS_estimate_few] = estimate_row_avx2;
    dsp.passes[MIP_PASS_unlight] = unlight_row_avx2;
    dsp.match_sad = MIP_MATCH_SAD;
    dsp.match_moments = MIP_MATCH_MOMENTS;
    return dsp;
}
