/* A pair's overlays and small objects: their memory, and the passes that find them after its analysis. */
#ifndef MIP_INTERPOLATE_FOREGROUND_H
#define MIP_INTERPOLATE_FOREGROUND_H

#include "interpolate/drawing.h"

MipForeground mip_carve_foreground(MipCarver *carver, const MipInterpolatePlan *plan);

MipPairSequel mip_foreground_sequel(const MipDrawing *drawing);

#endif
