/* The fields around a frame in the order of time, and how far each seems to share an instant with the one
 * before it. */
#ifndef MIP_DEINTERLACE_LINKS_H
#define MIP_DEINTERLACE_LINKS_H

#include "deinterlace/reel.h"

enum {
    MIP_MOST_LINKS = 2 * (2 * MIP_CADENCE_RADIUS + 1),
    MIP_CERTAIN = 1 << 16, /* the weight of a sign that leaves no doubt */
};

/* From the field before to this one. The weights run from 0 to about MIP_CERTAIN; `repeats` to three times
 * that. */
typedef struct MipLink {
    int parted;     /* the two differ more than others nearby */
    int joined;     /* they differ less than others nearby */
    int restless;   /* all nearby differ */
    int repeats;    /* this field is the one before the last again */
    bool is_new;    /* the two differ by more than a codec's noise */
    bool has_video; /* some place moves from each field to the next */
} MipLink;

typedef struct MipLinks {
    int64_t first_frame;
    int first_parity;
    int count;
    MipLink links[MIP_MOST_LINKS]; /* the first one leads nowhere, and is zero */
} MipLinks;

/* For an interlaced frame. The evidence is in for MIP_CADENCE_RADIUS later ones, or to the end. */
void mip_find_links(const MipReel *reel, int64_t frame, MipLinks *links);

#endif
