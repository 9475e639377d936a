/* The dispatcher: modules, launches, streams, events and memory. All of it runs inside mip_cuda_enter().
 *
 * The first driver failure is latched. After it, calls that queue or create do nothing (and give NULL),
 * while calls that destroy still do their work. Leaving reports the failure; code that is about to
 * trust results from the device asks mip_cuda_status() first. */
#ifndef MIP_CUDA_DISPATCH_H
#define MIP_CUDA_DISPATCH_H

#include "base/message.h"
#include "cuda/api.h"
#include "cuda/image.h"

typedef struct MipCuda MipCuda;

/* With the other streams that makes eight, and more would share the GPU's queues. */
enum { MIP_STRANDS = 3 };

/* Those from the side stream on are for chains of small kernels, which fill the gaps that the compute stream
 * leaves. Only AHEAD has high priority, since the next output waits for it. */
typedef enum MipStream {
    MIP_STREAM_COMPUTE, /* the context's stream, perhaps the caller's */
    MIP_STREAM_UPLOAD,
    MIP_STREAM_DOWNLOAD,
    MIP_STREAM_SIDE,   /* for work on source frames, in their order */
    MIP_STREAM_AHEAD,  /* prepares the next output while the compute stream makes this one */
    MIP_STREAM_STRAND, /* the first of MIP_STRANDS, for chains that do not depend on each other */
    MIP_STREAM_COUNT = MIP_STREAM_STRAND + MIP_STRANDS,
    MIP_STREAM_GRAPH, /* no stream: launches and fills become nodes of the graph being built (graph.h) */
} MipStream;

typedef struct MipDim {
    int x, y, z; /* 0 counts as 1 in y and z */
} MipDim;

typedef struct MipLaunch {
    CUfunction kernel;
    MipDim grid, block;
    unsigned shared_bytes;
    MipStream stream;
} MipLaunch;

MotioninterpStatus mip_cuda_status(const MipCuda *cuda);
int mip_cuda_multiprocessors(const MipCuda *cuda);

/* Loads the image on first use and keeps it until the context goes. Look kernels up at creation. */
CUfunction mip_cuda_kernel(MipCuda *cuda, const MipImage *image, const char *name);

/* Needed for more than 48 KB of dynamic shared memory. Every supported GPU has 64 KB. */
void mip_cuda_allow_shared(MipCuda *cuda, CUfunction kernel, unsigned bytes);

/* `args` is the kernel's one struct; it is copied before the call returns. */
void mip_cuda_launch(MipCuda *cuda, MipLaunch launch, const void *args);

void mip_cuda_fill(MipCuda *cuda, MipStream stream, void *device, uint8_t value, size_t size);

/* Queues a copy in which each side is device or pinned memory. */
void mip_cuda_copy_bytes(MipCuda *cuda, MipStream stream, void *destination, const void *source, size_t size);

/* Block the host. A compute stream that is being captured cannot be waited for, and is left out. */
void mip_cuda_wait(MipCuda *cuda, MipStream stream);
void mip_cuda_wait_all(MipCuda *cuda);

/* An event that was never recorded counts as reached. Destroying accepts NULL for both arguments. Events
 * stay out of a caller's capture, where they would tie our other streams into it. */
CUevent mip_cuda_event_create(MipCuda *cuda);
void mip_cuda_event_destroy(MipCuda *cuda, CUevent event);
void mip_cuda_event_record(MipCuda *cuda, CUevent event, MipStream stream);
void mip_cuda_event_wait(MipCuda *cuda, CUevent event);

/* What is queued on `stream` from now on waits for the event's latest recording. */
void mip_cuda_stream_follow(MipCuda *cuda, MipStream stream, CUevent event);

/* Device or pinned memory. Running out of it is MOTIONINTERP_ERR_MEMORY, and is not latched. */
MotioninterpStatus mip_cuda_alloc(MipCuda *cuda, size_t size, bool pinned, uint8_t **memory);

/* Waits for all queued work first. */
void mip_cuda_free(MipCuda *cuda, void *memory, size_t size, bool pinned);

#endif
