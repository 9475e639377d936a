#include "window/cadence.h"

#include <string.h>

#include "kernels/common/integers.h"

enum {
    FILM_RATE = 24,
    FILM_RATE_SLACK = 16, /* 1 part in so many, for 1001 and for timestamps in milliseconds */
    SHORTEST_CYCLE = 3,
    /* A repeat that stands in for a lost frame is followed by a double step, which in a pan changes the
     * picture by a third more, or further. The steps of padded film are alike within a few percent. */
    LOST_FRAME_CHANGE_FIFTHS = 6,
};

static bool lasts_as_film(const MipClock *clock, MipTime two_frames)
{
    const MipTime excess = two_frames * FILM_RATE - 2 * clock->second;
    return (excess < 0 ? -excess : excess) * FILM_RATE_SLACK <= 2 * clock->second;
}

/* Flags serve NTSC, whose rates are 1000/1001 of the round ones, unless the stream states 24, 30 or 60. What
 * demuxers guess of such a stream is no better guide than that. */
static MipTime four_film_frames(const MipClock *clock)
{
    const MipTime round = 4 * clock->second / FILM_RATE;
    const bool is_round = clock->nominal * FILM_RATE == clock->second ||
                          clock->nominal * 30 == clock->second || clock->nominal * 60 == clock->second;
    return is_round ? round : 4 * clock->second * 1001 / (FILM_RATE * (MipTime)1000);
}

void mip_undo_soft_telecine(const MipClock *clock, const MipFlaggedFrame flagged[2], MipFilmFrame *frame)
{
    const bool follows_long = 2 * flagged[0].fields == 3 * flagged[1].fields,
               follows_short = 3 * flagged[0].fields == 2 * flagged[1].fields;
    if (follows_long == follows_short)
        return;
    /* A long frame and a short one make five fields. */
    const MipTime interval = ((MipTime)flagged[1].timestamp - flagged[0].timestamp) * clock->tick,
                  field = interval / (follows_long ? 3 : 2);
    if (!lasts_as_film(clock, 5 * field))
        return;
    const MipTime cycle = four_film_frames(clock), even = frame->time - (follows_long ? field / 2 : 0);
    *frame = (MipFilmFrame){mip_divide_nearest(4 * even, cycle) * cycle / 4, cycle / 4};
}

void mip_remember_beat(MipBeats *past, MipBeat beat)
{
    if (past->count == MIP_CADENCE_FRAMES)
        memmove(past->beats, past->beats + 1, (size_t)--past->count * sizeof beat);
    past->beats[past->count++] = beat;
}

static bool is_regular(const MipBeat *beats, int count, MipTime interval)
{
    for (int i = 1; i < count; i++) {
        if (beats[i].starts_run || beats[i].interval != interval)
            return false;
    }
    return true;
}

static bool repeats_every(const MipBeat *beats, int length)
{
    for (int i = length; i < MIP_CADENCE_FRAMES; i++) {
        if (beats[i].is_repeat != beats[i - length].is_repeat)
            return false;
    }
    return true;
}

/* Whether each step after the longer runs of repeats is larger than the new frames' steps beside it. */
static bool hides_lost_frames(const MipBeat *beats)
{
    int longer_steps = 0, double_steps = 0;
    int earlier = -1, earlier_length = 0;
    for (int i = 0; i < MIP_CADENCE_FRAMES; i++) {
        if (beats[i].is_repeat)
            continue;
        const int length = earlier < 0 ? 0 : i - earlier;
        if (earlier_length && length != earlier_length) {
            const int longer = length > earlier_length ? i : earlier, shorter = i + earlier - longer;
            longer_steps++;
            double_steps += 5 * beats[longer].change > LOST_FRAME_CHANGE_FIFTHS * beats[shorter].change;
        }
        earlier = i;
        earlier_length = length;
    }
    return double_steps == longer_steps;
}

/* `beats` repeat every `length` frames. False unless their new frames are spread as evenly as they can be,
 * but not quite evenly. */
static bool even_out(const MipBeat *beats, int length, int frame, MipTime *time)
{
    int film_frames = 0;
    for (int i = 0; i < length; i++)
        film_frames += !beats[i].is_repeat;
    /* How late each new frame of the cycle is against an even pace, in 1 / film_frames of a frame. */
    int least = INT32_MAX, most = INT32_MIN, sum = 0, own = 0;
    for (int i = 0, shown = 0; i < length; i++) {
        if (beats[i].is_repeat)
            continue;
        const int lateness = i * film_frames - shown++ * length;
        least = mip_min(least, lateness);
        most = mip_max(most, lateness);
        sum += lateness;
        own = i == frame % length ? lateness : own;
    }
    if (beats[frame].is_repeat || most == least || most - least >= film_frames || hides_lost_frames(beats))
        return false;
    /* In 1 / film_frames^2 of a unit, so that a tie goes the same way for all frames. */
    const MipTime interval = beats[1].interval, cycle = length * interval;
    const MipTime even = beats[frame].time * film_frames * film_frames - (own * film_frames - sum) * interval;
    *time = mip_divide_nearest(even, cycle * film_frames) * cycle / film_frames;
    return true;
}

static bool find_even_time(const MipBeat *beats, int count, int frame, MipTime *time)
{
    for (int first = mip_max(frame - MIP_CADENCE_FRAMES + 1, 0); first + MIP_CADENCE_FRAMES <= count;
         first++) {
        /* The frames that a moved one may push aside must be regular too, or there would be no end to that.
         */
        const int end = mip_max(first + MIP_CADENCE_FRAMES, mip_min(frame + 1 + MIP_GREATEST_MOVE, count));
        if (!is_regular(beats + first, end - first, beats[first + 1].interval))
            continue;
        for (int length = SHORTEST_CYCLE; length <= MIP_LONGEST_CYCLE; length++) {
            if (repeats_every(beats + first, length) && even_out(beats + first, length, frame - first, time))
                return true;
        }
    }
    return false;
}

MipTime mip_padded_film_time(const MipBeats *past, const MipBeats *coming, MipTime previous)
{
    MipBeat beats[2 * MIP_CADENCE_FRAMES];
    memcpy(beats, past->beats, (size_t)past->count * sizeof *beats);
    memcpy(beats + past->count, coming->beats, (size_t)coming->count * sizeof *beats);
    MipTime time = coming->beats[0].time;
    find_even_time(beats, past->count + coming->count, past->count, &time);
    const MipTime earliest = previous + (coming->beats[0].interval + 3) / 4;
    return time > earliest ? time : earliest;
}
