/* Lines: the eight bytes around a cell, which is two missing samples side by side. This is the definition. A
 * header that takes several cells at once defines MIP_LINE_CELLS and the rest, and comes first. */
#ifndef MIP_KERNELS_DEINTERLACE_FILLER_LINES_H
#define MIP_KERNELS_DEINTERLACE_FILLER_LINES_H

#include "kernels/deinterlace/filler/levels.h"
#include "kernels/frame/frame.h"
#include "kernels/network/layer.h"

#ifndef MIP_LINE_CELLS
#define MIP_LINE_CELLS 1

typedef uint64_t MipLine;

MIP_SHARED MipLine mip_line_of(uint64_t bytes)
{
    return bytes;
}

MIP_SHARED MipLine mip_line_at(const uint8_t *first)
{
#ifdef MIP_IN_KERNEL
    const unsigned offset = (uintptr_t)first & 3;
    const uint32_t *words = (const uint32_t *)(first - offset);
    const uint32_t a = __ldg(words), b = __ldg(words + 1), c = __ldg(words + 2);
    return __funnelshift_r(a, b, 8 * offset) | (uint64_t)__funnelshift_r(b, c, 8 * offset) << 32;
#else
    return *(const MipCallerEight *)first;
#endif
}

/* Into a tensor's cell. */
MIP_SHARED void mip_put_line(uint8_t *cell, MipLine line)
{
    *(MipCallerEight *)cell = line;
}

/* The sum of absolute differences. Bytes from `width` on are zero. */
MIP_SHARED MipLine mip_line_distance(MipLine a, MipLine b, int width)
{
#ifdef MIP_IN_KERNEL
    const uint32_t low = mip_sad4((uint32_t)a, (uint32_t)b, 0);
    return width > 4 ? mip_sad4((uint32_t)(a >> 32), (uint32_t)(b >> 32), low) : low;
#else
    int sum = 0;
    for (int i = 0; i < width; i++)
        sum += mip_abs((int)(a >> 8 * i & 255) - (int)(b >> 8 * i & 255));
    return (MipLine)sum;
#endif
}

MIP_SHARED MipLine mip_line_level(MipLine sum)
{
    return mip_level_of((uint32_t)sum);
}

#endif

/* Of each pair of bytes, rounded up. */
MIP_SHARED MipLine mip_line_mean(MipLine a, MipLine b)
{
    return (a | b) - ((a ^ b) >> 1 & 0x7f7f7f7f7f7f7f7fu);
}

/* All bits if there is any, else none. */
MIP_SHARED MipLine mip_line_any(MipLine line)
{
    return -((line | -line) >> 63);
}

/* The `width` bytes around the cell, moved `across`. */
MIP_SHARED MipLine mip_line_part(MipLine line, int width, int across)
{
    return line >> 8 * (4 - width / 2 + across) & UINT64_MAX >> (64 - 8 * width);
}

#endif
