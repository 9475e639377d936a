/* Carries all but the samples from source frames to the frames that are made of them. */
#ifndef AVFILTER_MOTIONINTERP_PROPERTIES_H
#define AVFILTER_MOTIONINTERP_PROPERTIES_H

#include <stdbool.h>

#include <libavutil/fifo.h>
#include <libavutil/frame.h>

typedef struct Properties {
    AVFifo *sources;  /* frames without samples, since a hardware decoder has few to lend */
    AVFifo *captions; /* bytes that no frame has taken yet */
    uint64_t count;   /* of all source frames so far, which is the tag of the next */
    bool oldest_is_used;
} Properties;

int ff_motioninterp_properties_init(Properties *properties);
void ff_motioninterp_properties_free(Properties *properties);

int ff_motioninterp_properties_add(Properties *properties, const AVFrame *source);

/* Gives `frame` those of the source frame `tag`, and forgets the earlier ones. */
int ff_motioninterp_properties_apply(Properties *properties, uint64_t tag, AVFrame *frame);

#endif
