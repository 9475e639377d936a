#include "commands/flow_pairs.h"

#include <math.h>

#include "console/progress.h"
#include "console/report.h"
#include "image/fields.h"

enum { KEPT_TIMES = 8 };

typedef struct Pairing {
    Route *route;
    FlowOutputs *outputs;
    MotioninterpFlow *flow;
    Part part;
    int64_t pushed;
    double zero;              /* the time of the first frame pushed */
    double times[KEPT_TIMES]; /* of the latest ones */
    bool ended;
} Pairing;

static int64_t waiting_pairs(const Pairing *pairing)
{
    return pairing->pushed - 1 - pairing->route->written;
}

static bool write_pair(Pairing *pairing)
{
    Route *route = pairing->route;
    const double time = pairing->times[route->written % KEPT_TIMES],
                 next = pairing->times[(route->written + 1) % KEPT_TIMES];
    if (!flow_outputs_write(pairing->outputs, route->context, pairing->flow,
                            &(Showing){time - pairing->zero, next - time, 'p'}))
        return false;
    progress_update(++route->written);
    return true;
}

static bool catch_up(void *opaque)
{
    Pairing *pairing = opaque;
    while (waiting_pairs(pairing) > 0) {
        if (!write_pair(pairing))
            return false;
    }
    return flow_outputs_flush(pairing->outputs);
}

static bool meet(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp, Place *place)
{
    (void)picture;
    Part *part = &((Pairing *)opaque)->part;
    const bool is_reached = part_index(part, stamp) >= part->first;
    *place = (Place){!is_reached, is_reached};
    return true;
}

/* The first frame after the part completes its last pair. */
static bool take(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp)
{
    Pairing *pairing = opaque;
    Part *part = &pairing->part;
    if (waiting_pairs(pairing) == KEPT_TIMES - 1 && !write_pair(pairing))
        return false;
    MotioninterpStatus status;
    while ((status = motioninterp_flow_push(pairing->flow, picture)) == MOTIONINTERP_AGAIN) {
        if (!write_pair(pairing))
            return false;
    }
    const double time = part_time(part, part->source, stamp);
    if (pairing->pushed == 0)
        pairing->zero = time;
    pairing->times[pairing->pushed++ % KEPT_TIMES] = time;
    pairing->ended = time >= part->until || part_index(part, stamp) >= part->end;
    return library_ok(pairing->route->context, status);
}

static void expect_progressive(Route *route)
{
    static const char advice[] = "run 'motioninterp deinterlace' first";
    if (is_interlaced(video_reader_info(route->reader)->interlace))
        warning("%s is interlaced, and its frames are taken as whole pictures; %s",
                video_reader_name(route->reader), advice);
    else
        route->interlace_advice = advice;
}

bool flow_of_pairs(Route *route, const Selection *selection, FlowOutputs *outputs)
{
    const VideoInfo *source = video_reader_info(route->reader);
    MotioninterpFlowOptions options = MOTIONINTERP_FLOW_OPTIONS();
    TAKE_SHAPE(&options, source);
    route->chain = chain_of(source);
    route->writer = outputs->files[MAIN_FLOW].writer;
    expect_progressive(route);
    Pairing pairing = {route, outputs, NULL, part_of(selection, source, &outputs->files[MAIN_FLOW].info)};
    const Consumer consumer = {{&pairing, take, NULL, &pairing.ended}, meet, catch_up, INFINITY};
    progress_start(part_expected_frames(&pairing.part, source->frames ? source->frames - 1 : 0));
    const bool done =
        part_seek(&pairing.part, &route->chain, route->reader) &&
        library_ok(route->context, motioninterp_flow_create(route->context, &options, &pairing.flow)) &&
        flow_outputs_start(outputs, route->context) && feed(route, &consumer) && catch_up(&pairing);
    motioninterp_flow_destroy(pairing.flow);
    return done;
}
