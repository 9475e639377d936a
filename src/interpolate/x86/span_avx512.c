#include "interpolate/x86/span.h"

void mip_draw_spans_avx512(const MipDrawArgs *args, const MipDrawTables *tables, MipVector corner, int tiles)
{
    draw_tiles(args, tables, corner, tiles);
}
