#include "base/pool.h"

#include <motioninterp/context.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>

#include "base/memory.h"
#include "kernels/common/integers.h"

/* Passes follow each other within microseconds, and waking a sleeping thread takes tens of them. So a
 * thread polls this often, giving way to any other runnable thread each time, before it sleeps. */
enum { POLLS_BEFORE_SLEEP = 400 };

typedef struct Worker {
    MipPool *pool;
    pthread_t thread;
} Worker;

/* A loop is over when its iterations are, whether or not every worker has woken up for it. Workers claim
 * an iteration by counting `unclaimed` down; only a claim makes the loop's fields theirs to read. */
struct MipPool {
    MipTask task;
    const void *args;
    int count;
    atomic_int unclaimed;
    atomic_int unfinished;
    atomic_bool stopping;

    pthread_mutex_t lock;
    pthread_cond_t work_posted;
    pthread_cond_t work_finished;
    int threads;
    Worker workers[]; /* entry 0 stands for the calling thread */
};

static void run_iterations(MipPool *pool, int worker)
{
    int left = atomic_load(&pool->unclaimed);
    while (left > 0) {
        if (!atomic_compare_exchange_weak(&pool->unclaimed, &left, left - 1))
            continue;
        pool->task(pool->args, pool->count - left, worker);
        if (atomic_fetch_sub(&pool->unfinished, 1) == 1) {
            pthread_mutex_lock(&pool->lock);
            pthread_cond_signal(&pool->work_finished);
            pthread_mutex_unlock(&pool->lock);
        }
        left = atomic_load(&pool->unclaimed);
    }
}

static bool has_news(MipPool *pool)
{
    return atomic_load(&pool->unclaimed) > 0 || atomic_load(&pool->stopping);
}

static bool is_finished(MipPool *pool)
{
    return atomic_load(&pool->unfinished) == 0;
}

static void wait_until(MipPool *pool, bool (*condition)(MipPool *), pthread_cond_t *signal)
{
    for (int i = 0; i < POLLS_BEFORE_SLEEP; i++) {
        if (condition(pool))
            return;
        sched_yield();
    }
    pthread_mutex_lock(&pool->lock);
    while (!condition(pool))
        pthread_cond_wait(signal, &pool->lock);
    pthread_mutex_unlock(&pool->lock);
}

static void wake_workers(MipPool *pool)
{
    pthread_mutex_lock(&pool->lock);
    pthread_cond_broadcast(&pool->work_posted);
    pthread_mutex_unlock(&pool->lock);
}

static void *work(void *argument)
{
    Worker *worker = argument;
    MipPool *pool = worker->pool;
    while (!atomic_load(&pool->stopping)) {
        run_iterations(pool, (int)(worker - pool->workers));
        wait_until(pool, has_news, &pool->work_posted);
    }
    return NULL;
}

/* Workers start with all signals blocked: the caller's handlers run on the caller's threads. */
static int start_workers(MipPool *pool, int threads)
{
    sigset_t all, callers;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &callers);
    int error = 0;
    while (!error && pool->threads < threads) {
        Worker *worker = &pool->workers[pool->threads];
        worker->pool = pool;
        error = pthread_create(&worker->thread, NULL, work, worker);
        pool->threads += !error;
    }
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return error;
}

MotioninterpStatus mip_pool_create(int threads, MipPool **pool, MotioninterpMessage *error)
{
    MipPool *created = mip_host_alloc(sizeof *created + (size_t)threads * sizeof(Worker), error);
    if (!created)
        return MOTIONINTERP_ERR_MEMORY;
    pthread_mutex_init(&created->lock, NULL);
    pthread_cond_init(&created->work_posted, NULL);
    pthread_cond_init(&created->work_finished, NULL);
    created->threads = 1;
    if (start_workers(created, threads) != 0) {
        const int started = created->threads;
        mip_pool_destroy(created);
        return mip_report(error, MOTIONINTERP_ERR_MEMORY, "the system allowed only %d of %d threads", started,
                          threads);
    }
    *pool = created;
    return MOTIONINTERP_OK;
}

void mip_pool_destroy(MipPool *pool)
{
    if (!pool)
        return;
    atomic_store(&pool->stopping, true);
    wake_workers(pool);
    for (int i = 1; i < pool->threads; i++)
        pthread_join(pool->workers[i].thread, NULL);
    pthread_cond_destroy(&pool->work_finished);
    pthread_cond_destroy(&pool->work_posted);
    pthread_mutex_destroy(&pool->lock);
    mip_free(pool);
}

int mip_pool_threads(const MipPool *pool)
{
    return pool->threads;
}

void mip_pool_run(MipPool *pool, MipTask task, const void *args, int count)
{
    if (pool->threads == 1 || count <= 1) {
        for (int index = 0; index < count; index++)
            task(args, index, 0);
        return;
    }
    pool->task = task;
    pool->args = args;
    pool->count = count;
    atomic_store(&pool->unfinished, count);
    atomic_store(&pool->unclaimed, count);
    wake_workers(pool);
    run_iterations(pool, 0);
    wait_until(pool, is_finished, &pool->work_finished);
}

int mip_usable_cores(void)
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        return 1;
    return mip_clamp(CPU_COUNT(&cores), 1, MOTIONINTERP_MAX_THREADS);
}
