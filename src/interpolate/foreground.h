/* A pair's overlays and small objects: their memory, the passes that find them after its analysis, and those
 * that claim their pixels before a draw. */
#ifndef MIP_INTERPOLATE_FOREGROUND_H
#define MIP_INTERPOLATE_FOREGROUND_H

#include "interpolate/drawing.h"

/* The members of MipForeground that each pair has, and those that each MipDrawSpace has. */
void mip_carve_foregrounds(MipCarver *carver, MipDrawing *drawing);
MipForeground mip_carve_claims(MipCarver *carver, const MipDrawing *drawing);

MipPairSequel mip_foreground_sequel(const MipDrawing *drawing);

MipClaimArgs mip_claim_args(const MipDrawing *drawing, const MipDrawRequest *request,
                            const MipDrawSpace *space);

/* Queues what writes the space's claims on the stream ahead, unless it has those of this pair. */
void mip_claim_foreground(const MipDrawing *drawing, const MipDrawRequest *request, MipDrawSpace *space);

#endif
