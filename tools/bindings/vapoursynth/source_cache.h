/* A cache before a node, for the source frames that its requests share.
 *
 * A request cannot see the frames that have arrived for another, so it asks for them again. While one slow
 * frame holds the requests up, they span more than VapourSynth's own cache, and the filters before the node
 * would compute frames several times. */
#ifndef MOTIONINTERP_VAPOURSYNTH_SOURCE_CACHE_H
#define MOTIONINTERP_VAPOURSYNTH_SOURCE_CACHE_H

#include "node.h"

/* Puts the cache in place of the node's first clip. One request needs up to `reach` source frames, for which
 * 0 takes VapourSynth's usual size, and those of the next lie `step` frames later. */
bool source_cache_insert(Node *node, int reach, double step);

#endif
