/* Leads the frames of a video through the flow job. */
#ifndef CLI_COMMANDS_FLOW_PAIRS_H
#define CLI_COMMANDS_FLOW_PAIRS_H

#include "commands/flow_outputs.h"
#include "pipeline/feed.h"
#include "pipeline/part.h"

/* Writes the flow of the pairs whose earlier frames are selected, each at the time of that frame. `route` has
 * only its context and its reader, and gets the outcome. True if what was written is sound. */
bool flow_of_pairs(Route *route, const Selection *selection, FlowOutputs *outputs);

#endif
