/* Choosing, timing and recording the cases. */
#include <fnmatch.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/session.h"
#include "console/progress.h"
#include "io/backend.h"

MotioninterpContext *bench_context(const Bench *bench)
{
    return bench->context;
}

MotioninterpMemory bench_memory(const Bench *bench)
{
    return context_describe(bench->context).backend == MOTIONINTERP_BACKEND_CUDA ? MOTIONINTERP_MEMORY_DEVICE
                                                                                 : MOTIONINTERP_MEMORY_HOST;
}

/* A pattern with wildcards must match all of the name; other text, any part of it. */
static bool filter_matches(const char *filter, const char *name)
{
    while (*filter) {
        const size_t length = strcspn(filter, ",");
        char pattern[128];
        (void)snprintf(pattern, sizeof pattern, "%.*s", (int)length, filter);
        if (strpbrk(pattern, "*?[") ? fnmatch(pattern, name, 0) == 0 : length && strstr(name, pattern))
            return true;
        filter += length + (filter[length] == ',');
    }
    return false;
}

bool bench_wants(Bench *bench, const char *name)
{
    if (bench->filter && !filter_matches(bench->filter, name))
        return false;
    bench->wanted++;
    if (bench->only_list)
        puts(name);
    return !bench->only_list;
}

static void record(Bench *bench, const char *name, double per_second, uint64_t bytes)
{
    if (bench->result_count == BENCH_MAX_RESULTS)
        return;
    BenchResult *result = &bench->results[bench->result_count++];
    *result = (BenchResult){.per_second = per_second, .bytes = bytes};
    (void)snprintf(result->name, sizeof result->name, "%s", name);
}

uint64_t bench_device_bytes(const Bench *bench)
{
    return context_describe(bench->context).device_bytes;
}

void bench_record_bytes(Bench *bench, const char *name, uint64_t bytes)
{
    if (bench_memory(bench) != MOTIONINTERP_MEMORY_DEVICE)
        return;
    record(bench, name, 0, bytes);
    if (!bench->json)
        printf("%-38s %10.1f MB of device memory\n", name, (double)bytes / 1e6);
}

MotioninterpStatus bench_stream_step(void *stream, int64_t n)
{
    BenchStream *self = stream;
    MotioninterpStatus status;
    do {
        while ((status = self->push(self->job, self->frame(self->frames, self->pushed), self->pushed)) ==
               MOTIONINTERP_OK)
            self->pushed++;
        if (status == MOTIONINTERP_AGAIN)
            status = self->pull(self->job, bench_output(self->outputs, n));
    } while (status == MOTIONINTERP_AGAIN);
    return status;
}

static bool time_run(Bench *bench, const BenchWork *work, int64_t *next, int64_t steps, double *seconds)
{
    const double started = seconds_now();
    MotioninterpStatus status = MOTIONINTERP_OK;
    for (int64_t i = 0; i < steps && status >= MOTIONINTERP_OK; i++)
        status = work->step(work->state, (*next)++);
    if (status >= MOTIONINTERP_OK && work->drain)
        status = work->drain(work->state);
    if (status >= MOTIONINTERP_OK)
        status = motioninterp_context_wait(bench->context);
    *seconds = seconds_now() - started;
    return library_ok(bench->context, status);
}

/* Finds how many steps fill a run. The first step may load code and fill queues, so it says nothing. */
static bool warm_up(Bench *bench, const BenchWork *work, int64_t *next, int64_t *steps)
{
    double seconds;
    if (!time_run(bench, work, next, 1, &seconds))
        return false;
    for (*steps = 1; time_run(bench, work, next, *steps, &seconds); *steps *= 2) {
        if (seconds >= bench->run_seconds / 3) {
            *steps = (int64_t)ceil((double)*steps * bench->run_seconds / seconds);
            return true;
        }
    }
    return false;
}

static int compare_rates(const void *a, const void *b)
{
    const double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static void print_rate(const char *name, const BenchWork *work, double rate)
{
    printf("%-38s %10.1f %s/s  %.4g ms", name, rate, work->unit ? work->unit : "frames", 1000 / rate);
    if (work->pixels > 0)
        printf("  %.4g Gpixel/s", rate * work->pixels / 1e9);
    if (work->bytes > 0)
        printf("  %.4g GB/s", rate * work->bytes / 1e9);
    putchar('\n');
    (void)fflush(stdout);
}

bool bench_measure(Bench *bench, const char *name, const BenchWork *work)
{
    int64_t next = 0, steps;
    double rates[BENCH_MAX_RUNS];
    if (!warm_up(bench, work, &next, &steps))
        return false;
    for (uint32_t i = 0; i < bench->runs; i++) {
        double seconds;
        if (!time_run(bench, work, &next, steps, &seconds))
            return false;
        rates[i] = (double)steps * (work->units_a_step ? work->units_a_step : 1) / seconds;
    }
    qsort(rates, bench->runs, sizeof *rates, compare_rates);
    const double median = (rates[(bench->runs - 1) / 2] + rates[bench->runs / 2]) / 2;
    record(bench, name, median, 0);
    if (!bench->json)
        print_rate(name, work, median);
    return true;
}
