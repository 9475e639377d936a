/* Teams: how one source serves the CPU and the GPU. A pass is a function of one item, such as a block or a
 * stretch of a row. On the GPU a team of neighbouring lanes (more than a warp only in passes that reduce
 * nothing) runs it together and shares out its loops; on the CPU the team is one. All reductions are exact,
 * so the team's size never shows. */
#ifndef MIP_KERNELS_COMMON_TEAM_H
#define MIP_KERNELS_COMMON_TEAM_H

#include "kernels/common/integers.h"

typedef struct MipItem {
    int x, y, z;
    int lane, lanes; /* this member of the team, and how many there are: a power of two */
    unsigned mask;   /* the team's lanes within the warp */
} MipItem;

/* Shares first..end - 1 out among the team. */
/* NOLINTBEGIN(bugprone-macro-parentheses): `index` is being declared */
#define MIP_SHARE(index, item, first, end) \
    for (int index = (first) + (item).lane; index < (end); index += (item).lanes)
/* NOLINTEND(bugprone-macro-parentheses) */

#ifdef MIP_IN_KERNEL

/* The loops are unrolled so that their shuffles share one test of whether the warp has diverged. */
MIP_SHARED int mip_team_sum(MipItem item, int value)
{
    if (item.lanes == MIP_WARP)
        return mip_warp_sum(value);
    MIP_UNROLL
    for (int step = 0; step < 4; step++) {
        if (1 << step < item.lanes)
            value += __shfl_xor_sync(item.mask, value, 1 << step);
    }
    return value;
}

MIP_SHARED uint64_t mip_team_min(MipItem item, uint64_t value)
{
    if (item.lanes == MIP_WARP) {
        const uint32_t high = mip_warp_min(uint32_t(value >> 32));
        return uint64_t(high) << 32 | mip_warp_min(value >> 32 == high ? uint32_t(value) : UINT32_MAX);
    }
    MIP_UNROLL
    for (int step = 0; step < 4; step++) {
        if (1 << step < item.lanes) {
            const uint64_t other = __shfl_xor_sync(item.mask, (unsigned long long)value, 1 << step);
            value = other < value ? other : value;
        }
    }
    return value;
}

/* What any member has written so far comes before what any writes next. */
MIP_SHARED void mip_team_wait(MipItem item)
{
    __syncwarp(item.mask);
}

/* Returns the total before. */
MIP_SHARED uint64_t mip_atomic_add(uint64_t *total, uint64_t value)
{
    return atomicAdd((unsigned long long *)total, (unsigned long long)value);
}

MIP_SHARED void mip_atomic_max(uint32_t *greatest, uint32_t value)
{
    atomicMax(greatest, value);
}

#else

MIP_SHARED int mip_team_sum(MipItem item, int value)
{
    (void)item;
    return value;
}

MIP_SHARED uint64_t mip_team_min(MipItem item, uint64_t value)
{
    (void)item;
    return value;
}

MIP_SHARED void mip_team_wait(MipItem item)
{
    (void)item;
}

MIP_SHARED uint64_t mip_atomic_add(uint64_t *total, uint64_t value)
{
    return __atomic_fetch_add(total, value, __ATOMIC_RELAXED);
}

MIP_SHARED void mip_atomic_max(uint32_t *greatest, uint32_t value)
{
    uint32_t seen = __atomic_load_n(greatest, __ATOMIC_RELAXED);
    while (seen < value &&
           !__atomic_compare_exchange_n(greatest, &seen, value, true, __ATOMIC_RELAXED, __ATOMIC_RELAXED)) {
    }
}

#endif

MIP_SHARED int mip_team_max(MipItem item, int non_negative)
{
    return INT32_MAX - (int)mip_team_min(item, (uint64_t)(INT32_MAX - non_negative));
}

#endif
