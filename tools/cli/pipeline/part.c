#include "pipeline/part.h"

#include <math.h>

#include "args/rational.h"
#include "pipeline/schedule.h"

static double period_of(const VideoInfo *output)
{
    return output->rate.num ? 1 / rational_value(output->rate) : rational_value(video_tick(output));
}

/* A time may have been rounded to milliseconds, whether it was typed or stored. */
static double allowance(double period)
{
    return fmin(0.0005, period / 4);
}

double part_grid_time(const VideoInfo *output, double time)
{
    const double period = period_of(output);
    return fmax(ceil((time - allowance(period)) / period), 0) * period;
}

double part_restored(const Part *part, double time)
{
    const double tick = rational_value(video_tick(part->source)),
                 nominal = round(time / part->period) * part->period;
    return tick <= COARSEST_ROUNDING && fabs(nominal - time) < fmin(tick, part->period / 4) ? nominal : time;
}

double part_time(const Part *part, const VideoInfo *info, const FrameStamp *stamp)
{
    return part_restored(part, ((double)stamp->timestamp - (double)info->first_timestamp) *
                                   rational_value(video_tick(info)));
}

int64_t part_index(Part *part, const FrameStamp *stamp)
{
    if (part->base < 0 && part_time(part, part->source, stamp) >= part->from)
        part->base = stamp->number;
    return part->base < 0 ? -1 : stamp->number - part->base;
}

Part part_of(const Selection *selection, const VideoInfo *source, const VideoInfo *output)
{
    Part part = {source, period_of(output), .end = NO_END};
    double start = selection->start, end = selection->end;
    if (!selection->counts_periods) {
        part.first = selection->first;
        part.end = selection->count ? selection->first + selection->count : NO_END;
    } else {
        const double zero = part_grid_time(output, start);
        start = selection->first ? zero + (double)selection->first * part.period : start;
        if (selection->count)
            end = fmin(end, zero + (double)(selection->first + selection->count) * part.period);
    }
    part.from = start - allowance(part.period);
    part.until = end - allowance(part.period);
    part.base = start > 0 ? -1 : 0;
    return part;
}

bool part_seek(const Part *part, const Chain *chain, VideoReader *reader)
{
    if (part->base == 0)
        return !part->first || video_reader_seek(reader, video_reader_timestamp_of(reader, part->first),
                                                 chain_preroll(chain, 0));
    /* A tick of the source early, in case its clock is rounded. */
    const double ticks = fmax(
                     part->from / rational_value(video_tick(&chain->info)) - (double)chain->subdivision, 0),
                 timestamp = (double)chain->info.first_timestamp + ticks;
    return chain_seek(chain, reader, timestamp < 0x1p62 ? (int64_t)floor(timestamp) : INT64_MAX, 0);
}

int64_t part_expected_frames(const Part *part, int64_t whole)
{
    const double periods =
        (fmin(whole ? (double)whole * part->period : INFINITY, part->until) - part->from) / part->period;
    const double frames =
        fmin(round(periods), part->end == NO_END ? INFINITY : (double)part->end) - (double)part->first;
    return frames > 0 && frames < 0x1p62 ? (int64_t)frames : 0;
}
