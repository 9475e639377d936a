#include "deinterlace/findings.h"

void mip_tally_frame(MipTally *tally, const MipReel *reel, int64_t number)
{
    MotioninterpDeinterlacerFindings *counts = &tally->counts;
    const MipWovenFrame *frame = mip_reel_frame(reel, number);
    const MipVerdict *verdict = &frame->verdict;
    const MipRole role = verdict->roles[0];
    if (frame->is_progressive) {
        const bool finds_film = reel->plan->mode != MOTIONINTERP_DEINTERLACE_VIDEO;
        ++*(finds_film && mip_reel_is_soft_telecine(reel, number) ? &counts->soft_telecined
                                                                  : &counts->progressive);
    } else if (verdict->is_still) {
        counts->still++;
    } else if (role.pulldown == MOTIONINTERP_PULLDOWN_2_2 && role.length == 2) {
        counts->progressive++;
    } else {
        ++*(role.pulldown == MOTIONINTERP_PULLDOWN_3_2   ? &counts->telecined
            : role.pulldown == MOTIONINTERP_PULLDOWN_2_2 ? &counts->shifted
                                                         : &counts->video);
        tally->first[verdict->first_parity]++;
        counts->overruled += frame->has_hint && verdict->first_parity != frame->hinted_parity;
    }
}

MotioninterpDeinterlacerFindings mip_tally_findings(const MipTally *tally, const MipDeinterlacePlan *plan)
{
    MotioninterpDeinterlacerFindings findings = tally->counts;
    const int64_t frames[] = {[MOTIONINTERP_PULLDOWN_3_2] = findings.telecined + findings.soft_telecined,
                              [MOTIONINTERP_PULLDOWN_2_2] = findings.progressive + findings.shifted,
                              [MOTIONINTERP_PULLDOWN_NONE] = findings.video};
    findings.pulldown = (uint16_t)plan->assumed;
    for (int pulldown = MOTIONINTERP_PULLDOWN_3_2; pulldown <= MOTIONINTERP_PULLDOWN_NONE; pulldown++)
        findings.pulldown =
            frames[pulldown] > frames[findings.pulldown] ? (uint16_t)pulldown : findings.pulldown;
    if (tally->first[0] || tally->first[1])
        findings.order = tally->first[1] > tally->first[0] ? MOTIONINTERP_FIELDS_BOTTOM_FIRST
                                                           : MOTIONINTERP_FIELDS_TOP_FIRST;
    return findings;
}
