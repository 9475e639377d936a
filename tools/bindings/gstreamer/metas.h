/* Carries the metas of source frames over to the frames that are made from them. */
#ifndef MIP_GSTREAMER_METAS_H
#define MIP_GSTREAMER_METAS_H

#include <gst/gst.h>
#include <stdbool.h>

/* All zero is empty. */
typedef struct Metas {
    GQueue sources;    /* a buffer without memory for each source frame, so that no pool waits for us */
    guint64 oldest;    /* the tag of the first of them */
    bool oldest_shown; /* an output has got its metas */
} Metas;

guint64 metas_next_tag(const Metas *metas);
void metas_keep(Metas *metas, GstBuffer *source);

/* `output` has its timestamp. Tags never go back. */
void metas_give(Metas *metas, guint64 tag, GstBuffer *output);

void metas_clear(Metas *metas);

#endif
