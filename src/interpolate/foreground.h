/* A pair's overlays and small objects: their memory, the passes that find them after its analysis, and those
 * that claim their pixels before a draw. */
#ifndef MIP_INTERPOLATE_FOREGROUND_H
#define MIP_INTERPOLATE_FOREGROUND_H

#include "interpolate/drawing.h"

void mip_carve_foregrounds(MipCarver *carver, MipDrawing *drawing);

MipPairSequel mip_foreground_sequel(const MipDrawing *drawing);

MipClaimArgs mip_claim_args(const MipDrawing *drawing, const MipDrawRequest *request);

/* Queues what writes the claims, with which a draw begins. */
void mip_claim_foreground(const MipDrawing *drawing, const MipClaimArgs *args);

#endif
