/* A pool of threads: a parallel loop. */
#ifndef MIP_BASE_POOL_H
#define MIP_BASE_POOL_H

#include "base/message.h"

typedef struct MipPool MipPool;

/* One iteration. `worker` is below mip_pool_threads() and selects the thread's scratch memory. */
typedef void (*MipTask)(const void *args, int index, int worker);

/* `threads` counts the calling thread. */
MotioninterpStatus mip_pool_create(int threads, MipPool **pool, MotioninterpMessage *error);
void mip_pool_destroy(MipPool *pool);

int mip_pool_threads(const MipPool *pool);

/* Runs task(args, index, worker) for each index below `count`, in any order, and waits for all. */
void mip_pool_run(MipPool *pool, MipTask task, const void *args, int count);

/* The cores that this process may run on, at most MOTIONINTERP_MAX_THREADS. */
int mip_usable_cores(void);

#endif
