#include "pipeline/overlap.h"

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "console/report.h"
#include "image/samples.h"
#include "io/backend.h"

enum {
    MAX_SLOTS = 16,
    SLACK_BYTES = 32 << 20, /* for frames beyond those that a ring must have */
    MAX_SLACK = 4,
    COPIES_IN_FLIGHT = 2,
    WAKE_SIGNAL = SIGURG,
};

/* Frame n lies in slot n % size. The producer owns the slots from `filled` on, the consumer those from
 * `emptied` up to `filled`. */
typedef struct Ring {
    MotioninterpContext *context;
    MotioninterpPicture pictures[MAX_SLOTS];
    int size;
    int lag; /* pictures whose copy is left running */
    bool is_on_device;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    int64_t filled, emptied;
    bool closed; /* by either side */
} Ring;

struct ReadAhead {
    Ring ring;
    VideoReader *reader;
    FrameStamp stamps[MAX_SLOTS];
    HeldMessages messages[MAX_SLOTS]; /* shown only if the command gets as far as their frame */
    int64_t lent;
    int held;
    ReadResult ending;
    bool finished; /* guarded by the ring's lock */
};

struct WriteBehind {
    Ring ring;
    VideoWriter *writer;
    Showing showings[MAX_SLOTS];
    int64_t submitted;
    bool device_failed, write_failed;
};

static const MotioninterpPicture *ring_picture(const Ring *ring, int64_t frame)
{
    return &ring->pictures[frame % ring->size];
}

static bool ring_start(Ring *ring, MotioninterpContext *context, const VideoInfo *info, int held,
                       bool prefers_device, void *(*run)(void *))
{
    const bool has_gpu = context_describe(context).backend == MOTIONINTERP_BACKEND_CUDA;
    ring->is_on_device = has_gpu && prefers_device;
    MotioninterpPicture shape = video_picture(info);
    shape.memory = ring->is_on_device ? MOTIONINTERP_MEMORY_DEVICE : MOTIONINTERP_MEMORY_PINNED;
    const size_t slack = SLACK_BYTES / picture_bytes(&shape);
    ring->context = context;
    ring->lag = has_gpu && !ring->is_on_device ? COPIES_IN_FLIGHT : 0;
    ring->size = held + ring->lag + 1 + (int)(slack < MAX_SLACK ? slack : MAX_SLACK);
    pthread_mutex_init(&ring->lock, NULL);
    pthread_cond_init(&ring->changed, NULL);
    for (int i = 0; i < ring->size; i++) {
        ring->pictures[i] = shape;
        if (!library_ok(context, motioninterp_picture_alloc(context, &ring->pictures[i])))
            return false;
        /* So that a frame is read or written in one piece. */
        if (!ring->is_on_device)
            picture_close_up(&ring->pictures[i]);
    }
    const int error = pthread_create(&ring->thread, NULL, run, ring);
    ring->has_thread = error == 0;
    return ring->has_thread || fail("cannot start a thread: %s", strerror(error));
}

static void ring_advance(Ring *ring, int64_t *counter)
{
    pthread_mutex_lock(&ring->lock);
    ++*counter;
    pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

static void ring_raise(Ring *ring, bool *flag)
{
    pthread_mutex_lock(&ring->lock);
    *flag = true;
    pthread_cond_broadcast(&ring->changed);
    pthread_mutex_unlock(&ring->lock);
}

/* False once the ring is closed. */
static bool ring_wait_for_room(Ring *ring, int64_t frame)
{
    pthread_mutex_lock(&ring->lock);
    while (!ring->closed && frame >= ring->emptied + ring->size)
        pthread_cond_wait(&ring->changed, &ring->lock);
    const bool is_open = !ring->closed;
    pthread_mutex_unlock(&ring->lock);
    return is_open;
}

/* False if the frame will never come. */
static bool ring_wait_for_frame(Ring *ring, int64_t frame)
{
    pthread_mutex_lock(&ring->lock);
    while (!ring->closed && frame >= ring->filled)
        pthread_cond_wait(&ring->changed, &ring->lock);
    const bool is_there = frame < ring->filled;
    pthread_mutex_unlock(&ring->lock);
    return is_there;
}

/* Gives a picture to the other thread, once the library is done with it. On the device, both sides work in
 * the order of one stream. */
static bool ring_hand_over(Ring *ring, int64_t *counter)
{
    if (!ring->is_on_device &&
        !library_ok(ring->context, motioninterp_picture_wait(ring->context, ring_picture(ring, *counter))))
        return false;
    ring_advance(ring, counter);
    return true;
}

static void ring_stop(Ring *ring)
{
    ring_raise(ring, &ring->closed);
    if (ring->has_thread)
        pthread_join(ring->thread, NULL);
    for (int i = 0; i < ring->size; i++)
        motioninterp_picture_free(&ring->pictures[i]);
    pthread_cond_destroy(&ring->changed);
    pthread_mutex_destroy(&ring->lock);
}

static void *read_frames(void *opaque)
{
    ReadAhead *ahead = opaque;
    Ring *ring = &ahead->ring;
    for (int64_t frame = 0; ring_wait_for_room(ring, frame); frame++) {
        const int64_t slot = frame % ring->size;
        report_hold(&ahead->messages[slot]);
        ahead->ending = video_read(ahead->reader, ring_picture(ring, frame), &ahead->stamps[slot]);
        if (ahead->ending != READ_FRAME)
            break;
        ring_advance(ring, &ring->filled);
    }
    ring_raise(ring, &ring->closed);
    ring_raise(ring, &ahead->finished);
    return NULL;
}

ReadAhead *read_ahead_start(MotioninterpContext *context, VideoReader *reader, int held, Access access)
{
    ReadAhead *ahead = allocate(1, sizeof *ahead);
    if (!ahead)
        return NULL;
    ahead->reader = reader;
    ahead->held = held;
    const bool prefers_device = access == ACCESS_BY_LIBRARY && video_reader_gives_device_frames(reader);
    if (ring_start(&ahead->ring, context, video_reader_info(reader), held, prefers_device, read_frames))
        return ahead;
    read_ahead_stop(ahead);
    return NULL;
}

ReadResult read_ahead_next(ReadAhead *ahead, const MotioninterpPicture **picture, FrameStamp *stamp)
{
    Ring *ring = &ahead->ring;
    while (ring->emptied + ahead->held + ring->lag <= ahead->lent) {
        if (!ring_hand_over(ring, &ring->emptied))
            return READ_FAILED;
    }
    const int64_t slot = ahead->lent % ring->size;
    const bool has_frame = ring_wait_for_frame(ring, ahead->lent);
    report_release(&ahead->messages[slot]);
    if (!has_frame)
        return ahead->ending;
    *picture = ring_picture(ring, ahead->lent);
    if (stamp)
        *stamp = ahead->stamps[slot];
    ahead->lent++;
    return READ_FRAME;
}

bool read_ahead_is_ready(ReadAhead *ahead)
{
    pthread_mutex_lock(&ahead->ring.lock);
    const bool is_ready = ahead->ring.closed || ahead->lent < ahead->ring.filled;
    pthread_mutex_unlock(&ahead->ring.lock);
    return is_ready;
}

static void ignore_signal(int signal_number)
{
    (void)signal_number;
}

/* A signal without SA_RESTART fails a read that waits on an idle pipe. It may come just before the read
 * starts, hence the loop. */
static void interrupt_reading(ReadAhead *ahead)
{
    Ring *ring = &ahead->ring;
    const struct sigaction action = {.sa_handler = ignore_signal};
    sigaction(WAKE_SIGNAL, &action, NULL);
    ring_raise(ring, &ring->closed);
    pthread_mutex_lock(&ring->lock);
    while (!ahead->finished) {
        pthread_kill(ring->thread, WAKE_SIGNAL);
        pthread_mutex_unlock(&ring->lock);
        nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
        pthread_mutex_lock(&ring->lock);
    }
    pthread_mutex_unlock(&ring->lock);
}

void read_ahead_stop(ReadAhead *ahead)
{
    if (!ahead)
        return;
    if (ahead->ring.has_thread)
        interrupt_reading(ahead);
    ring_stop(&ahead->ring);
    free(ahead);
}

static void *write_frames(void *opaque)
{
    WriteBehind *behind = opaque;
    Ring *ring = &behind->ring;
    for (int64_t frame = 0; ring_wait_for_frame(ring, frame); frame++) {
        if (!video_write(behind->writer, ring_picture(ring, frame), &behind->showings[frame % ring->size])) {
            behind->write_failed = true;
            ring_raise(ring, &ring->closed);
            break;
        }
        ring_advance(ring, &ring->emptied);
    }
    return NULL;
}

WriteBehind *write_behind_start(MotioninterpContext *context, VideoWriter *writer, const VideoInfo *info,
                                Access access)
{
    WriteBehind *behind = allocate(1, sizeof *behind);
    if (!behind)
        return NULL;
    behind->writer = writer;
    const bool prefers_device = access == ACCESS_BY_LIBRARY && video_writer_takes_device_frames(writer);
    if (ring_start(&behind->ring, context, info, 1, prefers_device, write_frames))
        return behind;
    write_behind_stop(behind);
    return NULL;
}

const MotioninterpPicture *write_behind_picture(WriteBehind *behind)
{
    return ring_wait_for_room(&behind->ring, behind->submitted)
               ? ring_picture(&behind->ring, behind->submitted)
               : NULL;
}

static bool release_all_but(WriteBehind *behind, int kept)
{
    while (!behind->device_failed && behind->ring.filled + kept < behind->submitted)
        behind->device_failed = !ring_hand_over(&behind->ring, &behind->ring.filled);
    return !behind->device_failed;
}

bool write_behind_submit(WriteBehind *behind, const Showing *showing)
{
    behind->showings[behind->submitted++ % behind->ring.size] = showing ? *showing : (Showing){0};
    return release_all_but(behind, behind->ring.lag);
}

bool write_behind_flush(WriteBehind *behind)
{
    return release_all_but(behind, 0);
}

bool write_behind_stop(WriteBehind *behind)
{
    if (!behind)
        return false;
    MotioninterpContext *context = behind->ring.context;
    /* Nothing has waited for device pictures yet, so a failure of the GPU may not have shown. */
    const bool flushed =
        write_behind_flush(behind) &&
        (!behind->ring.is_on_device || library_ok(context, motioninterp_context_wait(context)));
    ring_stop(&behind->ring);
    const bool written = flushed && !behind->write_failed;
    free(behind);
    return written;
}
