#include "pipeline/content.h"

#include <inttypes.h>
#include <stdio.h>

#include "console/report.h"

int64_t content_frames(const MotioninterpDeinterlacerFindings *findings, Content content)
{
    const int64_t counts[CONTENT_COUNT] = {findings->video,          findings->telecined,
                                           findings->soft_telecined, findings->progressive,
                                           findings->shifted,        findings->still};
    return counts[content];
}

int64_t telling_frames(const MotioninterpDeinterlacerFindings *findings)
{
    int64_t frames = 0;
    for (Content content = 0; content < CONTENT_STILL; content++)
        frames += content_frames(findings, content);
    return frames;
}

Content content_found_most(const MotioninterpDeinterlacerFindings *findings)
{
    Content most = 0;
    for (Content content = 0; content < CONTENT_STILL; content++)
        most = content_frames(findings, content) > content_frames(findings, most) ? content : most;
    return content_frames(findings, most) ? most : CONTENT_STILL;
}

const char *content_name(Content content)
{
    static const char *const names[CONTENT_COUNT] = {"interlaced video",
                                                     "telecined film (3:2)",
                                                     "soft-telecined film",
                                                     "whole pictures (2:2 or progressive)",
                                                     "film with shifted fields (2:2)",
                                                     "still pictures"};
    return names[content];
}

const char *field_order_name(uint32_t order)
{
    return order == MOTIONINTERP_FIELDS_BOTTOM_FIRST ? "bottom" : "top";
}

/* A few frames at edits and fades are always taken for something else. */
static bool is_mixed(const MotioninterpDeinterlacerFindings *findings)
{
    enum { NEGLIGIBLE_SHARE = 20 };
    const int64_t all = telling_frames(findings);
    return all - content_frames(findings, content_found_most(findings)) > all / NEGLIGIBLE_SHARE;
}

void note_findings(const char *verb, const MotioninterpDeinterlacerFindings *findings)
{
    char list[512] = "";
    int used = 0;
    for (Content content = 0; content < CONTENT_COUNT; content++) {
        const int64_t frames = content_frames(findings, content);
        if (frames)
            used += snprintf(list + used, sizeof list - (size_t)used, "%s%s in %" PRId64 " frame%s",
                             used ? ", " : "", content_name(content), frames, frames > 1 ? "s" : "");
    }
    if (findings->order)
        (void)snprintf(list + used, sizeof list - (size_t)used, "; %s field first%s",
                       field_order_name(findings->order),
                       findings->overruled ? ", in part against the flags" : "");
    if (used)
        note("%s %s%s.", verb, is_mixed(findings) ? "mixed content: " : "", list);
}
