/* Skip checks: their arguments, and how a candidate is predicted. */
#ifndef MIP_KERNELS_SEARCH_SKIP_H
#define MIP_KERNELS_SEARCH_SKIP_H

#include "kernels/search/reference.h"

enum { MIP_SKIP_FULL_WEIGHT = 64 };

typedef struct MipSkipArgs {
    MipSearchArea area;
    MipSearchReference forward, backward;
    const MipSearchVector *vectors;
    const uint8_t *directions; /* NULL: one reference, and single vectors in place of pairs */
    MipSearchSlotCount count;
    int block_size;
    int weight; /* of the backward picture, where both are used */
    uint16_t *distortions;
} MipSkipArgs;

typedef struct MipSkipCandidate {
    MipSearchVector forward, backward;
    int weight; /* 0 is forward alone, MIP_SKIP_FULL_WEIGHT backward alone */
} MipSkipCandidate;

MIP_SHARED int mip_skip_index(const MipSkipArgs *args, int macroblock, int slot, int block)
{
    return (MIP_SEARCH_SLOTS * macroblock + slot) * mip_search_block_count(args->block_size) + block;
}

MIP_SHARED MipSkipCandidate mip_skip_candidate(const MipSkipArgs *args, int macroblock, int slot, int block)
{
    const int index = mip_skip_index(args, macroblock, slot, block);
    MipSkipCandidate candidate = {args->vectors[args->directions ? 2 * index : index], {0, 0}, 0};
    const int direction = args->directions ? args->directions[macroblock] >> 2 * block : 0;
    if (direction & 2) {
        candidate.backward = args->vectors[2 * index + 1];
        candidate.weight = direction & 1 ? args->weight : (int)MIP_SKIP_FULL_WEIGHT;
    }
    return candidate;
}

MIP_SHARED uint8_t mip_skip_blend(int forward, int backward, int weight)
{
    return (uint8_t)(((MIP_SKIP_FULL_WEIGHT - weight) * forward + weight * backward + 32) >> 6);
}

#endif
