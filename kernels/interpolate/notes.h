/* The passes that take a pair's notes. */
#ifndef MIP_KERNELS_INTERPOLATE_NOTES_H
#define MIP_KERNELS_INTERPOLATE_NOTES_H

#include "kernels/interpolate/objects.h"
#include "kernels/interpolate/scrolls.h"

#ifndef MIP_SURROUNDING_MOTION
#define MIP_SURROUNDING_MOTION mip_surrounding_motion
#endif

/* A block that does not follow a still overlay has the best guess of the backdrop's motion itself. Before a
 * camera that stands still, all of the scene stands still beside whatever moves, so only crisp edges count.
 */
MIP_SHARED void mip_note_overlay(const MipForegroundArgs *args, MipItem item)
{
    const MipGrid grid = args->foreground.grid;
    const MipVector still = mip_vector(0, 0), centre = mip_block_centre(grid, item.x, item.y),
                    own = mip_vector_of(mip_motion_at(args->motion, 0, centre)),
                    around = MIP_SURROUNDING_MOTION(args, item, MIP_OVERLAY_SPACING),
                    backdrop = mip_departs(args, own, still) ? own : around;
    MipOverlayNote note = {
        {mip_shorten(own), mip_shorten(mip_vector_of(mip_motion_at(args->motion, 1, centre)))},
        mip_shorten(around)};
    const bool moves = mip_are_apart(still, backdrop);
    if (moves || args->finds_all_overlays) {
        const MipEdgeCounts counts = mip_count_block(args, item, still, backdrop);
        const bool only_crisp =
            counts.held + counts.one_way > counts.crisp && !mip_are_apart(still, mip_camera_motion(args));
        const bool follows_scroll =
            mip_are_apart(own, around) &&
            !(mip_departs(args, own, mip_vector(own.x, 0)) && mip_departs(args, own, mip_vector(0, own.y)));
        note.still = (int8_t)(moves ? mip_evidence(counts, grid.level, only_crisp) : 0);
        note.may_scroll = mip_max(counts.strays, follows_scroll ? counts.moved : 0) >= MIP_LEAST_STRAYS;
    }
    if (item.lane == 0)
        *mip_overlay_note(&args->foreground, item.x, item.y) = note;
}

MIP_SHARED void mip_open_poll(const MipForegroundArgs *args, MipItem item)
{
    MipPoll *poll = args->foreground.poll;
    MIP_SHARE (i, item, 0, 2 * MIP_AXIS_BINS)
        poll->bins[i] = 0;
    if (item.lane == 0) {
        poll->lead = 0;
        poll->camera = mip_shorten(mip_camera_motion(args));
    }
}

/* z: the direction. */
MIP_SHARED void mip_pass_mark(const MipForegroundArgs *args, MipItem item)
{
    MipNote note = {0, 0, 0, false};
    if (args->finds_objects) {
        const MipVector v = mip_scale(MIP_SURROUNDING_MOTION(args, item, MIP_OBJECT_SPACING), item.z ? -1 : 1,
                                      args->foreground.grid.level);
        note.x = (int16_t)v.x;
        note.y = (int16_t)v.y;
        note.marked = (uint8_t)mip_mark_block(args, item, v);
    }
    if (item.lane == 0)
        *mip_note(&args->foreground, item.z, item.x, item.y) = note;
    if (item.z == 0)
        mip_note_overlay(args, item);
    if (item.x + item.y + item.z == 0 && args->finds_all_overlays)
        mip_open_poll(args, item);
}

/* The far searches. z: the direction of the objects'; the search for a scroll comes after those. */
MIP_SHARED void mip_pass_track(const MipForegroundArgs *args, MipItem item)
{
    if (item.z < 2 * args->finds_objects)
        mip_track_object(args, item);
    else
        mip_vote_on_scroll(args, item);
}

MIP_SHARED bool mip_dismiss_track(const MipForegroundArgs *args, MipItem item)
{
    return item.z < 2 * args->finds_objects ? !mip_may_hold_object(&args->foreground, item)
                                            : !mip_may_vote(&args->foreground, item);
}

#endif
