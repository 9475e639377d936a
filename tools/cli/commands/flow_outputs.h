/* The files that `motioninterp flow` writes: the vectors and the confidence of up to two directions. */
#ifndef CLI_COMMANDS_FLOW_OUTPUTS_H
#define CLI_COMMANDS_FLOW_OUTPUTS_H

#include "image/wheel.h"
#include "pipeline/overlap.h"

/* In the order of OUT, --confidence, --backward-flow and --backward-confidence. */
enum { MAIN_FLOW, MAIN_CONFIDENCE, BACKWARD_FLOW, BACKWARD_CONFIDENCE, FLOW_OUTPUTS };

typedef struct FlowOutput {
    const char *path; /* NULL if it is not wanted */
    OutputOptions options;
    VideoInfo info;
    VideoWriter *writer;
    WriteBehind *behind;
    const MotioninterpPicture *picture; /* of the pair at hand */
    float *vectors;                     /* if they are written in colour */
} FlowOutput;

/* Start it zeroed, and set the paths and these two. */
typedef struct FlowOutputs {
    FlowOutput files[FLOW_OUTPUTS];
    bool is_backward; /* the main direction */
    double scale;     /* of the colours, in pixels; 0 for the default */

    Wheel *wheel; /* NULL unless something is written in colour */
} FlowOutputs;

/* Refuses names and options that contradict each other. It opens nothing. */
bool flow_outputs_check(const FlowOutputs *outputs, const OutputOptions *options);
/* The name of an output of numbered files, or NULL. */
const char *flow_outputs_pattern(const FlowOutputs *outputs);

/* For the pairs of `source`. */
bool flow_outputs_open(FlowOutputs *outputs, const VideoInfo *source, const OutputOptions *options);
bool flow_outputs_start(FlowOutputs *outputs, MotioninterpContext *context);
/* Pulls the oldest pair of `flow`, which must have one, and queues it for writing. */
bool flow_outputs_write(FlowOutputs *outputs, MotioninterpContext *context, MotioninterpFlow *flow,
                        const Showing *showing);
/* As write_behind_flush(). */
bool flow_outputs_flush(FlowOutputs *outputs);
/* As video_writer_close(), however far the outputs got; before the context goes. It notes the colours' scale.
 */
bool flow_outputs_close(FlowOutputs *outputs, bool keep);

#endif
