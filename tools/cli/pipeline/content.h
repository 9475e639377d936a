/* What the deinterlacer finds that frames hold, and the words for it. */
#ifndef CLI_PIPELINE_CONTENT_H
#define CLI_PIPELINE_CONTENT_H

#include <motioninterp/motioninterp.h>

typedef enum Content {
    CONTENT_VIDEO,
    CONTENT_TELECINED,
    CONTENT_SOFT_TELECINED,
    CONTENT_PROGRESSIVE,
    CONTENT_SHIFTED,
    CONTENT_STILL, /* too little moves to tell */
    CONTENT_COUNT
} Content;

int64_t content_frames(const MotioninterpDeinterlacerFindings *findings, Content content);
/* All but the still ones. */
int64_t telling_frames(const MotioninterpDeinterlacerFindings *findings);
/* CONTENT_STILL only if there is no other. */
Content content_found_most(const MotioninterpDeinterlacerFindings *findings);

const char *content_name(Content content);
/* "top" or "bottom", for a MotioninterpFieldOrder. */
const char *field_order_name(uint32_t order);
/* Notes all that was found, after a `verb` such as "Found". */
void note_findings(const char *verb, const MotioninterpDeinterlacerFindings *findings);

#endif
