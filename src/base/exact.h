/* Exact arithmetic on integers wide enough for any product of rates and timestamps. */
#ifndef MIP_BASE_EXACT_H
#define MIP_BASE_EXACT_H

__extension__ typedef __int128 MipWide;

static inline __attribute__((unused)) MipWide mip_gcd(MipWide a, MipWide b)
{
    while (b != 0) {
        const MipWide rest = a % b;
        a = b;
        b = rest;
    }
    return a;
}

/* For dividend >= 0 and divisor > 0; halves go up. */
static inline __attribute__((unused)) MipWide mip_divide_nearest(MipWide dividend, MipWide divisor)
{
    return (2 * dividend + divisor) / (2 * divisor);
}

#endif
