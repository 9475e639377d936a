#include "io/ffmpeg/clock.h"

#include "image/info.h"

enum {
    STUMBLE = AV_TIME_BASE / 4, /* timestamps that are off by less still run on */
    BROADCAST_LEAP = 10 * AV_TIME_BASE,
    JOIN_WINDOW = 4 * AV_TIME_BASE,    /* the streams cross a join within this time of each other */
    CODEC_PADDING = AV_TIME_BASE / 10, /* sound that overlaps by less is cut; for more, the picture waits */
    PACKETS_A_TIMESTAMP = 64,          /* of sound, at most, in MPEG-TS */
    REORDERED_FRAMES = 20,             /* more than any codec shows ahead of a frame that was coded earlier */
};

/* The raw times of a packet. */
typedef struct Times {
    int64_t decoded, shown, duration;
} Times;

/* A stream as it will be at a join. */
typedef struct Crossing {
    Lane lane;
    bool is_across, has_start;
    int64_t start; /* raw, in the new piece */
} Crossing;

void clock_start(Clock *clock, Demuxer *demuxer, MotioninterpRational rate)
{
    *clock = (Clock){demuxer, rate.num ? microseconds(1, (AVRational){rate.den, rate.num})
                                       : AV_TIME_BASE / ASSUMED_RATE};
    clock->frame_time = av_clip64(clock->frame_time, 1, LONGEST_PAUSE);
    clock->leap =
        FFMAX(demuxer_is_broadcast(demuxer) ? BROADCAST_LEAP : LONGEST_PAUSE, 4 * clock->frame_time);
}

static const AVStream *stream_of(const Clock *clock, const AVPacket *packet)
{
    return clock->demuxer->format->streams[packet->stream_index];
}

static bool is_video(const Clock *clock, const AVPacket *packet)
{
    return stream_of(clock, packet) == clock->demuxer->video;
}

/* Subtitles are too sparse, and packets that an edit list hides overlap the others. */
static bool tells_time(const Clock *clock, const AVPacket *packet)
{
    return (is_video(clock, packet) ||
            stream_of(clock, packet)->codecpar->codec_type == AVMEDIA_TYPE_AUDIO) &&
           packet->dts != AV_NOPTS_VALUE && !(packet->flags & AV_PKT_FLAG_DISCARD);
}

static bool steps_back(const Lane *lane, int64_t raw)
{
    return lane->started && raw < lane->last - STUMBLE;
}

/* `lane` is as the packet before has left it. */
static Times times_of(const Clock *clock, const Lane *lane, const AVPacket *packet)
{
    const AVRational base = stream_of(clock, packet)->time_base;
    Times times = {microseconds(packet->dts, base), microseconds(packet_time(packet), base),
                   microseconds(packet->duration, base)};
    if (!is_video(clock, packet)) {
        /* In MP4 the packet before a leap claims to last all through it. */
        if (times.duration <= 0 || times.duration > clock->leap)
            times.duration = lane->duration;
        return times;
    }
    times.duration = clock->frame_time;
    /* Where decoding times are not stored, FFmpeg's guesses may go back and forth. Outside broadcast, a new
     * piece starts with a key frame. */
    const bool may_restart = demuxer_is_broadcast(clock->demuxer) ||
                             (packet->flags & AV_PKT_FLAG_KEY && steps_back(lane, times.shown));
    if (lane->started && !may_restart)
        times.decoded = FFMAX(times.decoded, lane->last);
    return times;
}

static bool runs_on(const Lane *lane, int64_t raw)
{
    return lane->started && !steps_back(lane, raw) && raw <= lane->last + lane->duration + STUMBLE;
}

static bool leaps(const Clock *clock, int64_t placed)
{
    return clock->started && placed > clock->latest + clock->leap;
}

static void advance(Lane *lane, Times times, int64_t end)
{
    lane->end = lane->started ? FFMAX(lane->end, end) : end;
    lane->started = true;
    lane->last = times.decoded;
    lane->duration = times.duration;
}

/* The packet of the same stream that follows the one `*index` ahead; NULL if none is in sight. */
static const AVPacket *following(Clock *clock, const AVPacket *packet, size_t *index)
{
    const AVPacket *later = demuxer_peek(clock->demuxer, ++*index);
    while (later && (later->stream_index != packet->stream_index || !tells_time(clock, later)))
        later = demuxer_peek(clock->demuxer, ++*index);
    return later;
}

/* For the next packet: whether its stream soon goes on as if its decoding time had been right. One timestamp
 * may serve many packets of sound. */
static bool is_decoded_astray(Clock *clock, const AVPacket *packet, Times times)
{
    Lane right = clock->lanes[packet->stream_index], stated = right;
    if (!right.started || runs_on(&right, times.decoded))
        return false;
    size_t index = 0;
    for (int left = is_video(clock, packet) ? 2 : PACKETS_A_TIMESTAMP; left > 0; left--) {
        advance(&stated, times, 0);
        advance(&right, (Times){right.last + right.duration, .duration = times.duration}, 0);
        const AVPacket *later = following(clock, packet, &index);
        if (!later)
            break;
        times = times_of(clock, &stated, later);
        if (!runs_on(&stated, times.decoded))
            return runs_on(&right, times.decoded);
    }
    return false;
}

/* For the next packet: whether it would be shown long after all the frames that follow it. */
static bool is_shown_astray(Clock *clock, const AVPacket *packet, Times times)
{
    const Lane *lane = &clock->lanes[packet->stream_index];
    if (!lane->started || !is_video(clock, packet) || times.shown + lane->offset <= lane->end + AV_TIME_BASE)
        return false;
    size_t index = 0;
    for (int left = REORDERED_FRAMES; left > 0; left--) {
        const AVPacket *later = following(clock, packet, &index);
        if (!later || times_of(clock, lane, later).shown > times.shown - STUMBLE)
            return false;
    }
    return true;
}

/* Looks ahead from the next packet, the first at raw time `start` of a new piece, to where each stream ends
 * in the old piece and starts in the new. */
static void find_crossings(Clock *clock, int64_t start, Crossing *crossings)
{
    const int leader = demuxer_peek(clock->demuxer, 0)->stream_index;
    const int64_t old = clock->latest - clock->lanes[leader].offset, middle = old + (start - old) / 2;
    const bool is_leap = start > old + clock->leap;
    int64_t now = start;
    const AVPacket *packet;
    for (size_t i = 0; now < start + JOIN_WINDOW && (packet = demuxer_peek(clock->demuxer, i)); i++) {
        if (!tells_time(clock, packet))
            continue;
        Crossing *crossing = &crossings[packet->stream_index];
        Lane *lane = &crossing->lane;
        const Times times = times_of(clock, lane, packet);
        if (crossing->is_across && (steps_back(lane, times.decoded) || times.shown > now + clock->leap))
            return;
        if (is_leap)
            crossing->is_across = times.decoded > middle;
        else if (!runs_on(lane, times.decoded))
            crossing->is_across |=
                steps_back(lane, times.decoded) || llabs(times.decoded - now) <= llabs(times.decoded - old);
        /* Around a leap, reordered frames are decoded on one side and shown on the other. */
        const bool is_new = is_leap ? times.shown > middle : crossing->is_across;
        if (is_new) {
            crossing->start = crossing->has_start ? FFMIN(crossing->start, times.shown) : times.shown;
            crossing->has_start = true;
            now = FFMAX(now, times.decoded);
        } else if (times.decoded > old + JOIN_WINDOW) {
            return;
        }
        advance(lane, times,
                !is_new         ? times.shown + times.duration + lane->offset
                : lane->started ? lane->end
                                : clock->latest);
    }
}

/* The least offset at which no stream overlaps itself. The picture stays on its grid of frames. */
static int64_t joining_offset(const Clock *clock, const Crossing *crossings)
{
    int64_t most = INT64_MIN;
    for (const Crossing *each = crossings; each < crossings + MAX_STREAMS; each++) {
        if (each->is_across && each->has_start)
            most = FFMAX(most, each->lane.end - each->start);
    }
    const Crossing *video = &crossings[clock->demuxer->video->index];
    if (!video->is_across || !video->has_start)
        return most;
    const int64_t tight = video->lane.end - video->start;
    const int64_t frames =
        most - tight > CODEC_PADDING ? (most - tight + clock->frame_time / 2) / clock->frame_time : 0;
    return tight + frames * clock->frame_time;
}

/* False if the next packet's stream does not get into a new piece after all. */
static bool join(Clock *clock, int64_t start)
{
    Crossing crossings[MAX_STREAMS];
    for (int i = 0; i < MAX_STREAMS; i++)
        crossings[i] = (Crossing){clock->lanes[i]};
    find_crossings(clock, start, crossings);
    const Crossing *leader = &crossings[demuxer_peek(clock->demuxer, 0)->stream_index];
    if (!leader->is_across || !leader->has_start)
        return false;
    const int64_t offset = joining_offset(clock, crossings);
    if (!clock->told_of_join)
        note("The clock of %s jumps by %+.1f s; the pieces are put one after another.", clock->demuxer->name,
             (double)(leader->lane.offset - offset) / AV_TIME_BASE);
    clock->told_of_join = true;
    clock->offset = offset;
    return true;
}

/* Sound that comes back far behind the picture belongs to a new piece. A frame, though, is delivered only
 * when the next one starts. */
static bool fits(const Clock *clock, const Lane *lane, int64_t raw, int64_t offset)
{
    const bool is_behind = clock->started && demuxer_is_broadcast(clock->demuxer) &&
                           lane != &clock->lanes[clock->demuxer->video->index] &&
                           raw + offset < clock->latest - JOIN_WINDOW;
    return !is_behind && !steps_back(lane, raw + offset - lane->offset) && !leaps(clock, raw + offset);
}

/* The lane's own or the newest piece's. */
static int64_t nearer_offset(const Clock *clock, const Lane *lane, int64_t raw)
{
    return llabs(raw + lane->offset - clock->latest) < llabs(raw + clock->offset - clock->latest)
               ? lane->offset
               : clock->offset;
}

/* After a break in a stream: it has paused, or it follows another into a new piece, or it is the first there.
 */
static int64_t offset_after_break(Clock *clock, const Lane *lane, int64_t raw)
{
    const bool own_fits = fits(clock, lane, raw, lane->offset),
               newest_fits = fits(clock, lane, raw, clock->offset);
    if (own_fits && newest_fits)
        return nearer_offset(clock, lane, raw);
    return newest_fits || (!own_fits && join(clock, raw)) ? clock->offset : lane->offset;
}

/* Whole packets go, so that the sound keeps time also in a player that only counts its samples. */
static bool trims(Lane *lane, Times times)
{
    const int64_t overlap = lane->end + lane->surplus - (times.decoded + lane->offset);
    lane->is_trimming = 2 * overlap > times.duration;
    if (!lane->is_trimming)
        lane->surplus = 2 * overlap < -times.duration ? 0 : overlap;
    return lane->is_trimming;
}

static int64_t moved(int64_t timestamp, int64_t offset, AVRational time_base)
{
    return timestamp == AV_NOPTS_VALUE
               ? timestamp
               : av_sat_add64(timestamp, av_rescale_q(offset, AV_TIME_BASE_Q, time_base));
}

static void move(AVPacket *packet, int64_t decoding_offset, int64_t showing_offset, AVRational time_base)
{
    packet->dts = moved(packet->dts, decoding_offset, time_base);
    packet->pts = moved(packet->pts, showing_offset, time_base);
}

/* For the next packet. False if it is to be dropped. */
static bool place(Clock *clock, AVPacket *packet)
{
    Lane *lane = &clock->lanes[packet->stream_index];
    const AVRational base = stream_of(clock, packet)->time_base;
    Times times = times_of(clock, lane, packet);
    if (!tells_time(clock, packet)) {
        const int64_t offset = nearer_offset(clock, lane, times.shown);
        move(packet, offset, offset, base);
        return true;
    }
    /* Bit errors. */
    bool is_astray = is_shown_astray(clock, packet, times);
    if (is_astray ? !runs_on(lane, times.decoded) : is_decoded_astray(clock, packet, times)) {
        packet->pts = packet->dts = av_rescale_q(lane->last + lane->duration, AV_TIME_BASE_Q, base);
        times = times_of(clock, lane, packet);
    }

    const int64_t before = lane->offset;
    if (!runs_on(lane, times.decoded))
        lane->offset = offset_after_break(clock, lane, times.decoded);
    int64_t showing_offset = lane->offset;
    if (!is_astray && times.shown > times.decoded + STUMBLE && leaps(clock, times.shown + lane->offset)) {
        if (!leaps(clock, times.shown + clock->offset) || join(clock, times.shown))
            showing_offset = clock->offset;
        else
            is_astray = times.shown > times.decoded + LONGEST_PAUSE;
    }
    if (is_astray) {
        packet->pts = AV_NOPTS_VALUE;
        times.shown = times.decoded;
    }
    move(packet, lane->offset, showing_offset, base);

    if (microseconds(packet->duration, base) > clock->leap)
        packet->duration = av_rescale_q(times.duration, AV_TIME_BASE_Q, base);
    const bool may_overlap = lane->is_trimming || lane->offset != before || times.decoded < lane->last;
    const bool is_dropped = !is_video(clock, packet) && lane->started && may_overlap && trims(lane, times);
    advance(lane, times, is_dropped ? lane->end : times.shown + times.duration + showing_offset);
    clock->latest = FFMAX(times.decoded + lane->offset, clock->started ? clock->latest : INT64_MIN);
    clock->started = true;
    return !is_dropped;
}

AVPacket *clock_take(Clock *clock)
{
    for (AVPacket *packet; (packet = demuxer_peek(clock->demuxer, 0));) {
        const bool is_kept = place(clock, packet);
        packet = demuxer_take(clock->demuxer);
        if (is_kept)
            return packet;
        av_packet_free(&packet);
    }
    return NULL;
}
