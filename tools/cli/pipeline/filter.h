/* Takes a video through a chain, and writes each frame that comes out at its own time. */
#ifndef CLI_PIPELINE_FILTER_H
#define CLI_PIPELINE_FILTER_H

#include "pipeline/feed.h"
#include "pipeline/part.h"

/* The writer `is_timed`. True if what was written is worth keeping. */
bool filter(Route *route, const Selection *selection);

#endif
