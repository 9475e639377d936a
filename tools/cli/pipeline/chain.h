/* Stages, one behind the other. With CUDA, frames pass between them in device memory. Without any stage,
 * frames come out as they go in. */
#ifndef CLI_PIPELINE_CHAIN_H
#define CLI_PIPELINE_CHAIN_H

#include "io/video.h"
#include "pipeline/stage.h"

/* Whatever takes frames. */
typedef struct Sink {
    void *opaque;
    bool (*take)(void *opaque, const MotioninterpPicture *picture, const FrameStamp *stamp);
    /* Optional: where the next frame is to be put, the same until it is taken. NULL after a failure. */
    const MotioninterpPicture *(*target)(void *opaque);
    const bool *is_satisfied; /* it wants no more */
} Sink;

typedef struct Link {
    Stage *stage;
    MotioninterpPicture picture; /* for what it makes, unless the next has a target */
    Sink next;
} Link;

enum { MAX_STAGES = 2 };

typedef struct Chain {
    VideoInfo info;      /* of the frames that come out */
    int64_t origin;      /* the first timestamp of those that go in */
    int64_t subdivision; /* ticks that come out for each that goes in */
    Link links[MAX_STAGES];
    int count;
    Sink first;
} Chain;

Chain chain_of(const VideoInfo *source);
/* Takes over a stage that was made for the chain's `info`. False if it is NULL. */
bool chain_add(Chain *chain, Stage *stage);
void chain_free(Chain *chain);

/* The source's timestamp at, or just before, one that comes out. */
int64_t chain_source_timestamp(const Chain *chain, int64_t timestamp);
/* How many source frames must go in before some time, for `preroll` frames before it to come out right. */
uint32_t chain_preroll(const Chain *chain, uint32_t preroll);
/* video_reader_seek(), for a timestamp and a preroll of the frames that come out. */
bool chain_seek(const Chain *chain, VideoReader *reader, int64_t timestamp, uint32_t preroll);

/* Before the first push. The chain must not move afterwards. */
bool chain_connect(Chain *chain, Sink sink);
/* Frames are passed on only to make room, so that a GPU has the next one to analyse while it draws. */
bool chain_push(Chain *chain, const MotioninterpPicture *picture, const FrameStamp *stamp);
/* Passes on all that is ready; with `ends`, all that is left. */
bool chain_drain(Chain *chain, bool ends);

/* Notes what the stages have found. */
void chain_summarise(const Chain *chain);

#endif
