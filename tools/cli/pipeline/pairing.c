#include "pipeline/pairing.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "console/report.h"
#include "image/psnr.h"
#include "pipeline/overlap.h"

/* The frames of the reference that are held where pictures are compared. */
enum { MOST_BEHIND = 5, MOST_AHEAD = 2, WINDOW = MOST_BEHIND + 1 + MOST_AHEAD };
enum { NONE = -1 };

typedef struct Frame {
    const MotioninterpPicture *picture;
    const MotioninterpPicture *luma; /* on the host, if pictures are measured or compared */
    FrameStamp stamp;
} Frame;

typedef struct Clip {
    const char *name;
    ReadAhead *ahead;
    int64_t frames;    /* read so far */
    ReadResult result; /* of the latest read */
    /* Where the host needs the luma of frames on the device, that of frame n lies at n % `luma_count`. */
    MotioninterpContext *context;
    MotioninterpPicture lumas[WINDOW];
    int luma_count;
} Clip;

typedef struct Rendition {
    Clip clip;
    PairingRule rule;
    Frame latest;
    bool is_waiting; /* `latest` has not been paired or passed over yet */
    bool is_done;
    int64_t pairs, moved_pairs; /* the second are those where the pictures overruled the times */
    PairPlace last;
    bool lags; /* that pair was an earlier one than its time says, so the rendition may end late too */
    int64_t first_difference; /* the reference's frame at which time and number part ways, or NONE */
} Rendition;

struct Pairing {
    Clip reference;
    ClipClock clock;
    Frame window[WINDOW]; /* frame n lies at n % WINDOW */
    int64_t current;
    int behind, ahead;
    HeldMessages ending; /* of the reference; shown only if the pairs get that far */
    bool measures, has_failed;
    size_t count, turn;
    Rendition renditions[];
};

static const char *plural(int64_t count)
{
    return count == 1 ? "" : "s";
}

static bool fetch_luma(const Clip *clip, Frame *frame)
{
    frame->luma = frame->picture;
    if (!clip->luma_count)
        return true;
    MotioninterpPicture on_device = *frame->picture;
    on_device.format = MOTIONINTERP_FORMAT_GRAY;
    frame->luma = &clip->lumas[clip->frames % clip->luma_count];
    return library_ok(clip->context, motioninterp_picture_copy(clip->context, frame->luma, &on_device)) &&
           library_ok(clip->context, motioninterp_picture_wait(clip->context, frame->luma));
}

static bool read_frame(Clip *clip, Frame *frame)
{
    if (clip->result != READ_FRAME)
        return false;
    clip->result = read_ahead_next(clip->ahead, &frame->picture, &frame->stamp);
    if (clip->result == READ_END && clip->frames == 0) {
        fail("%s has no frames", clip->name);
        clip->result = READ_FAILED;
    }
    if (clip->result == READ_FRAME && !fetch_luma(clip, frame))
        clip->result = READ_FAILED;
    clip->frames += clip->result == READ_FRAME;
    return clip->result == READ_FRAME;
}

/* False if the reference has no further frame. */
static bool advance(Pairing *pairing)
{
    Clip *reference = &pairing->reference;
    pairing->current++;
    while (reference->frames <= pairing->current + pairing->ahead) {
        Frame frame;
        HeldMessages *before = report_hold(&pairing->ending);
        const bool has_frame = read_frame(reference, &frame);
        report_hold(before);
        if (!has_frame)
            break;
        report_release(&pairing->ending);
        pairing->window[(reference->frames - 1) % WINDOW] = frame;
    }
    return pairing->current < reference->frames;
}

/* The seconds by which a frame of the reference comes after the rendition's latest. */
static double lead(const Pairing *pairing, const Rendition *rendition, int64_t frame)
{
    const PairingRule *rule = &rendition->rule;
    return clip_time(&rule->reference, &pairing->window[frame % WINDOW].stamp) -
           clip_time(&rule->rendition, &rendition->latest.stamp) - rule->offset;
}

/* A frame belongs to the one of the reference that is showing at its time, unless the next is nearer and
 * about to come. */
static bool is_due(const Pairing *pairing, const Rendition *rendition)
{
    const PairingRule *rule = &rendition->rule;
    if (rule->mode == PAIR_NUMBER)
        return rendition->clip.frames - 1 == pairing->current;
    const double now = lead(pairing, rendition, pairing->current);
    const double next = pairing->current + 1 < pairing->reference.frames
                            ? lead(pairing, rendition, pairing->current + 1)
                            : now + rule->reference.period + (rendition->lags ? rule->most_earlier : 0);
    return next >= fmin(rule->slack, -now);
}

/* Of equally similar frames, the one that the times name wins. NONE for a repeat of the last pair's. */
static int64_t most_similar(const Pairing *pairing, const Rendition *rendition)
{
    const PairingRule *rule = &rendition->rule;
    int64_t best = NONE;
    uint64_t least = UINT64_MAX;
    for (int64_t frame = pairing->current - pairing->behind; frame < pairing->reference.frames; frame++) {
        if (frame < 0 || frame < rendition->last.frame + !rule->repeats)
            continue;
        const double seconds = lead(pairing, rendition, frame);
        if (frame != pairing->current && (seconds < -rule->most_earlier || seconds > rule->most_later))
            continue;
        const uint64_t error =
            luma_squared_error(pairing->window[frame % WINDOW].luma, rendition->latest.luma);
        if (error < least || (error == least && frame <= pairing->current)) {
            least = error;
            best = frame;
        }
    }
    return best == rendition->last.frame ? NONE : best;
}

/* For a frame that is due. */
static int64_t partner_of(const Pairing *pairing, const Rendition *rendition)
{
    if (rendition->rule.mode == PAIR_NUMBER)
        return pairing->current;
    if (rendition->rule.compares_pictures)
        return most_similar(pairing, rendition);
    const bool is_early = lead(pairing, rendition, pairing->current) > rendition->rule.slack;
    return is_early || pairing->current == rendition->last.frame ? NONE : pairing->current;
}

static void notice_difference(const Pairing *pairing, Rendition *rendition, int64_t partner)
{
    const PairingRule *rule = &rendition->rule;
    if (rendition->first_difference != NONE)
        return;
    if (rule->mode != PAIR_NUMBER) {
        if (partner != rendition->clip.frames - 1)
            rendition->first_difference = rendition->last.frame + 1;
    } else if (fabs(lead(pairing, rendition, partner)) > rule->slack) {
        rendition->first_difference = partner;
        (rule->was_asked_for ? note : warning)("%s is paired by number%s. From frame %" PRId64
                                               " on, pairing by time (--pair time) would differ.",
                                               rendition->clip.name, rule->reason, partner);
    }
}

static void tell_of_pairs(const Pairing *pairing, const Rendition *rendition)
{
    const PairingRule *rule = &rendition->rule;
    const int64_t unpaired = rendition->last.frame + 1 - rendition->pairs;
    if (rule->mode != PAIR_NUMBER && rendition->first_difference != NONE)
        (rule->was_asked_for ? note : warning)(
            "%s is paired by %s, which leaves out %" PRId64 " frame%s of %s and %" PRId64
            " of its own. From frame %" PRId64 " on, pairing by number (--pair number) would differ.",
            rendition->clip.name, pairing_name(rule->mode), unpaired, plural(unpaired),
            pairing->reference.name, rendition->last.rendition_frame + 1 - rendition->pairs,
            rendition->first_difference);
    if (rendition->moved_pairs)
        note(
            "%s has another rate, and in %" PRId64 " of %" PRId64
            " pairs a neighbour of the frame at its time was more like it and was taken. --pair time goes by "
            "the times alone.",
            rendition->clip.name, rendition->moved_pairs, rendition->pairs);
}

/* `shorter` has ended while the other clip goes on; NULL if neither does. */
static void retire(Pairing *pairing, Rendition *rendition, const Clip *shorter)
{
    rendition->is_done = true;
    if (rendition->clip.result == READ_FAILED)
        pairing->has_failed = true;
    else if (!rendition->pairs && !pairing->has_failed)
        pairing->has_failed = !fail("%s has no frame at the time of one of %s; try --pair time",
                                    rendition->clip.name, pairing->reference.name);
    else if (shorter && shorter->result == READ_END)
        warning("%s ends after %" PRId64 " frame%s; the rest of %s is not scored against it", shorter->name,
                shorter->frames, plural(shorter->frames),
                shorter == &rendition->clip ? pairing->reference.name : rendition->clip.name);
    if (rendition->pairs)
        tell_of_pairs(pairing, rendition);
}

/* For a rendition that has ended. */
static bool is_outlasted(const Pairing *pairing, const Rendition *rendition)
{
    const PairingRule *rule = &rendition->rule;
    if (rule->mode == PAIR_NUMBER)
        return pairing->current >= rendition->clip.frames;
    return pairing->current > rendition->last.frame &&
           lead(pairing, rendition, pairing->current) > rule->rendition.period - rule->slack;
}

/* False if the rendition has no more for the current frame of the reference. */
static bool find_pair(Pairing *pairing, Rendition *rendition, Pair *pair)
{
    while (rendition->is_waiting ||
           (rendition->is_waiting = read_frame(&rendition->clip, &rendition->latest))) {
        if (!is_due(pairing, rendition))
            return false;
        rendition->is_waiting = false;
        const int64_t partner = partner_of(pairing, rendition);
        notice_difference(pairing, rendition, partner);
        if (partner == NONE)
            continue;
        const Frame *frame = &pairing->window[partner % WINDOW];
        rendition->pairs++;
        rendition->moved_pairs += partner != pairing->current;
        rendition->lags = partner < pairing->current;
        rendition->last = (PairPlace){pairing->turn, partner, rendition->clip.frames - 1,
                                      clip_time(&pairing->clock, &frame->stamp)};
        *pair = (Pair){rendition->last, *frame->picture, *rendition->latest.picture,
                       pairing->measures ? luma_squared_error(frame->luma, rendition->latest.luma) : 0};
        return true;
    }
    if (rendition->clip.result == READ_FAILED || is_outlasted(pairing, rendition))
        retire(pairing, rendition, &rendition->clip);
    return false;
}

static bool has_renditions(const Pairing *pairing)
{
    for (size_t i = 0; i < pairing->count; i++) {
        if (!pairing->renditions[i].is_done)
            return true;
    }
    return false;
}

static void end_reference(Pairing *pairing)
{
    report_release(&pairing->ending);
    pairing->has_failed |= pairing->reference.result == READ_FAILED;
    for (Rendition *each = pairing->renditions; each < pairing->renditions + pairing->count; each++) {
        if (!each->is_done)
            retire(pairing, each, each->is_waiting ? &pairing->reference : NULL);
    }
}

ReadResult pairing_next(Pairing *pairing, Pair *pair)
{
    while (has_renditions(pairing)) {
        if (pairing->turn == pairing->count) {
            pairing->turn = 0;
            if (!advance(pairing))
                end_reference(pairing);
        }
        Rendition *rendition = &pairing->renditions[pairing->turn];
        if (!rendition->is_done && find_pair(pairing, rendition, pair))
            return READ_FRAME;
        pairing->turn++;
    }
    return pairing->has_failed ? READ_FAILED : READ_END;
}

static bool start_clip(Clip *clip, MotioninterpContext *context, VideoReader *reader, int held,
                       bool needs_luma)
{
    *clip = (Clip){video_reader_name(reader), read_ahead_start(context, reader, held, ACCESS_BY_LIBRARY),
                   .result = READ_FRAME, .context = context,
                   .luma_count = needs_luma && video_reader_gives_device_frames(reader) ? held : 0};
    for (MotioninterpPicture *luma = clip->lumas; clip->ahead && luma < clip->lumas + clip->luma_count;
         luma++) {
        *luma = video_picture(video_reader_info(reader));
        luma->format = MOTIONINTERP_FORMAT_GRAY;
        luma->memory = MOTIONINTERP_MEMORY_PINNED;
        if (!library_ok(context, motioninterp_picture_alloc(context, luma)))
            return false;
    }
    return clip->ahead;
}

static void stop_clip(Clip *clip)
{
    read_ahead_stop(clip->ahead);
    for (int i = 0; i < clip->luma_count; i++)
        motioninterp_picture_free(&clip->lumas[i]);
}

Pairing *pairing_start(MotioninterpContext *context, VideoReader *const *readers, size_t count,
                       PairingMode mode, MotioninterpRational rate, bool measures)
{
    Pairing *pairing = allocate(1, sizeof *pairing + (count - 1) * sizeof(Rendition));
    if (!pairing)
        return NULL;
    pairing->count = pairing->turn = count - 1;
    pairing->current = NONE;
    pairing->measures = measures;
    pairing->clock = clip_clock(readers, count, 0, rate);
    bool compares_pictures = false, started = true;
    for (size_t i = 1; i < count && started; i++) {
        Rendition *rendition = &pairing->renditions[i - 1];
        rendition->rule = pairing_rule(mode, readers, count, i, rate);
        rendition->last.frame = rendition->first_difference = NONE;
        compares_pictures |= rendition->rule.compares_pictures;
        started = start_clip(&rendition->clip, context, readers[i], 1,
                             measures || rendition->rule.compares_pictures);
    }
    pairing->behind = compares_pictures ? MOST_BEHIND : 0;
    pairing->ahead = compares_pictures ? MOST_AHEAD : 1;
    if (started && start_clip(&pairing->reference, context, readers[0], pairing->behind + 1 + pairing->ahead,
                              measures || compares_pictures))
        return pairing;
    pairing_stop(pairing);
    return NULL;
}

PairingMode pairing_mode(const Pairing *pairing, size_t rendition)
{
    return pairing->renditions[rendition].rule.mode;
}

void pairing_stop(Pairing *pairing)
{
    if (!pairing)
        return;
    stop_clip(&pairing->reference);
    for (size_t i = 0; i < pairing->count; i++)
        stop_clip(&pairing->renditions[i].clip);
    free(pairing);
}
