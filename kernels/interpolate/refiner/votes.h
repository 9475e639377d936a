/* The two ends of the network, which have the same weights for every lead. Seeing turns a lead's evidence
 * into one group of features, and sums the leads up for the layers between. Those say how much of each
 * feature to hold back. Judging turns what remains into a vote for each of the lead's samples. */
#ifndef MIP_KERNELS_INTERPOLATE_REFINER_VOTES_H
#define MIP_KERNELS_INTERPOLATE_REFINER_VOTES_H

#include "kernels/interpolate/refiner/evidence.h"
#include "kernels/network/layer.h"

enum { MIP_SEEN_GROUPS = 2 };

typedef enum MipSummaryGroup {
    MIP_SUMMARY_MEAN,     /* of the leads' features: their sum over 16 */
    MIP_SUMMARY_GREATEST, /* of them */
    MIP_SUMMARY_DRAFT,    /* half its luma */
    MIP_SUMMARY_GROUPS,
} MipSummaryGroup;

typedef struct MipSeeArgs {
    MipEvidenceArgs evidence;
    MipNetworkLayer layers[2];
    const int32_t *biases; /* of the first layer, for each lead */
    MipTensor features;    /* a group for each lead; zero where a cell has no such lead */
    MipTensor summary;
} MipSeeArgs;

MIP_SHARED const int32_t *mip_lead_biases(const MipSeeArgs *args, int k, int group)
{
    return args->biases + (k * MIP_SEEN_GROUPS + group) * MIP_GROUP;
}

typedef struct MipJudgeLeadsArgs {
    MipDrawArgs draw; /* its sets are not used */
    MipFrame draft;
    MipLeads leads;
    MipNetworkLayer layers[2]; /* the last has a group of votes for each frame, which reach 255 */
    MipTensor features, held_back;
    int priors[2]; /* added to each frame's votes */
} MipJudgeLeadsArgs;

/* Changing light looks to the network like something that covers the picture, so there the draft stands
 * alone. */
MIP_SHARED int mip_judged_leads(const MipJudgeLeadsArgs *args)
{
    return mip_light_changes(args->draw.facts) ? 0 : MIP_LEADS;
}

/* mip_excess() for four activations. */
MIP_SHARED uint32_t mip_held_back(uint32_t features, uint32_t amounts)
{
    const uint32_t lifted = (features | MIP_BYTES(128)) - amounts, tops = lifted & MIP_BYTES(128);
    return lifted & (tops - (tops >> 7));
}

/* A vote is a logarithm, in sixteenths of an octave with straight lines between the octaves. All weights of a
 * pixel sum to less than 2^20. */
MIP_SHARED int mip_vote_weight(int vote)
{
    return (16 + (vote & 15)) << (vote >> 4) >> 5;
}

/* The draft always has this weight. It stands where the network trusts no lead. */
enum { MIP_DRAFT_WEIGHT = 128 };

/* What makes a frame's votes count by its nearness in time, which is 1 to MIP_T_ONE - 1. */
MIP_SHARED int mip_vote_prior(int nearness)
{
    int octave = 0;
    while (nearness >> (octave + 1))
        octave++;
    return 16 * (octave - MIP_T_BITS) + (nearness << 4 >> octave);
}

#endif
