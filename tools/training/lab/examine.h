/* Writes out what the library's network gets to see and to mix, by the plain definitions. */
#ifndef MIP_TRAINING_EXAMINE_H
#define MIP_TRAINING_EXAMINE_H

#include "kernels/interpolate/refiner/evidence.h"

/* Arrays of cells: one for each lead, but for the draft. What a cell lacks is zero. */
typedef struct LabFindings {
    MipEvidence *evidence; /* squeezed */
    MipSquare (*samples)[2];
    MipShortVector *motion;
    bool *present;
    MipSquare *draft;
} LabFindings;

typedef struct LabExamineArgs {
    MipEvidenceArgs evidence;
    LabFindings findings;
    MipVector cells;
} LabExamineArgs;

/* An item is a cell, z its lead. */
MIP_SHARED void lab_pass_examine(const LabExamineArgs *args, MipItem item)
{
    const MipCell cell = mip_cell(&args->evidence, mip_times(mip_vector(item.x, item.y), MIP_PATCH));
    const MipOffer offer = mip_offer(&args->evidence.leads, item.z, cell.corner);
    MipSquare samples[2] = {{{0}}, {{0}}};
    MipEvidence evidence = {{{{0}}}};
    for (int side = 0; side < 2 && offer.standing; side++)
        samples[side] = mip_filtered_square(args->evidence.luma[1 + side], args->evidence.scene.facts->active,
                                            cell.corner, mip_lead_offset(*offer.lead, side));
    if (offer.standing)
        evidence = mip_lead_evidence(&args->evidence, &cell, offer, samples);
    MIP_UNROLL
    for (int i = 0; i < MIP_EVIDENCE_GROUPS * MIP_CELL_AREA; i++) {
        uint8_t *byte = &evidence.groups[i / MIP_CELL_AREA].at[i % MIP_CELL_AREA];
        *byte = mip_squeeze(*byte);
    }
    const int index = (item.z * args->cells.y + item.y) * args->cells.x + item.x;
    args->findings.evidence[index] = evidence;
    args->findings.samples[index][0] = samples[0];
    args->findings.samples[index][1] = samples[1];
    args->findings.motion[index] = mip_shorten(mip_lead_motion(*offer.lead));
    args->findings.present[index] = offer.standing;
    if (item.z == 0)
        args->findings.draft[index] = cell.draft;
}

#endif
