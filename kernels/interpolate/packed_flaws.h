/* mip_flaw() and mip_remedy() for four pixels of a row at a time, as the bytes of a word. */
#ifndef MIP_KERNELS_INTERPOLATE_PACKED_FLAWS_H
#define MIP_KERNELS_INTERPOLATE_PACKED_FLAWS_H

#include "kernels/interpolate/flaws.h"

#define MIP_BYTES(value) (0x01010101u * (value))

/* The bytes from `count` on. */
MIP_SHARED uint32_t mip_bytes_from(int count)
{
    return (uint32_t)(UINT64_MAX << 8 * mip_clamp(count, 0, 4));
}

MIP_SHARED uint32_t mip_packed_flaws(MipRect active, MipSurface claims, int frame, int x, int y)
{
    uint32_t inside = y >= active.top && y < active.bottom ? UINT32_MAX : 0;
    if (x < active.left || x + 4 > active.right)
        inside &= mip_bytes_from(active.left - x) & ~mip_bytes_from(active.right - x);
    uint32_t flaws = ~inside;
    if (claims.data && inside) {
        const uint32_t *words = (const uint32_t *)mip_surface_row(claims, y);
        const uint64_t eight = (uint64_t)words[(x >> 2) + 1] << 32 | words[mip_max(x >> 2, 0)];
        flaws |= (uint32_t)(eight >> (8 * (x & 3) + frame * MIP_CLAIM_BITS));
    }
    return flaws & MIP_BYTES(MIP_CLAIM_MASK);
}

typedef struct MipPackedRemedy {
    uint32_t alone[2];    /* 1 where that frame is used alone */
    uint32_t differences; /* 0 where they stay as measured */
} MipPackedRemedy;

MIP_SHARED MipPackedRemedy mip_packed_remedy(uint32_t earlier_flaws, uint32_t later_flaws, bool outer)
{
    const uint32_t ones = MIP_BYTES(1), worse = MIP_BYTES(MIP_CLAIM_MASK);
    MipPackedRemedy remedy = {{(later_flaws + worse - earlier_flaws) >> 2 & ones,
                               (earlier_flaws + worse - later_flaws) >> 2 & ones},
                              0};
    const uint32_t both_bad = (earlier_flaws & later_flaws) >> 1 & ones,
                   any = ((earlier_flaws | later_flaws) + worse) >> 2 & ones;
    const uint32_t lone = (remedy.alone[0] | remedy.alone[1]) & ~both_bad;
    remedy.differences = outer ? any * 255 : lone * MIP_LONE_DIFFERENCE + both_bad * MIP_FLAWED_DIFFERENCE;
    return remedy;
}

/* Replaces the measured differences where the remedy has some. */
MIP_SHARED uint32_t mip_remedied_differences(uint32_t measured, uint32_t remedies)
{
    const uint32_t replaced =
        ((((remedies & MIP_BYTES(127)) + MIP_BYTES(127)) | remedies) >> 7 & MIP_BYTES(1)) * 255;
    return (measured & ~replaced) | remedies;
}

#endif
