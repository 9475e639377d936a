#include "core/context.h"

#include <stdarg.h>
#include <stdio.h>

#include "core/memory.h"
#include "core/options.h"
#include "cuda/gpu.h"

#define OPTIONS_TYPE MIP_STRUCT_TYPE(MotioninterpContextOptions, log_opaque)

/* On CUDA the threads only copy host pictures, and more than these do not copy faster. */
enum { DEFAULT_COPY_THREADS = 6 };

static const char *const level_names[] = {[MOTIONINTERP_CPU_SCALAR] = "scalar",
                                          [MOTIONINTERP_CPU_AVX2] = "AVX2",
                                          [MOTIONINTERP_CPU_AVX512] = "AVX-512"};

static void log_line(const MotioninterpContext *context, MotioninterpLogLevel level, const char *line)
{
    if (context->log)
        context->log(context->log_opaque, level, line);
}

void mip_record_failure(MotioninterpContext *context, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(context->error.text, sizeof context->error.text, format, arguments);
    va_end(arguments);
    log_line(context, MOTIONINTERP_LOG_ERROR, context->error.text);
}

MotioninterpStatus mip_struct_import(MotioninterpContext *context, MipStructType type, void *ours,
                                     const void *theirs)
{
    MotioninterpMessage error;
    const MotioninterpStatus status = mip_struct_read(type, ours, theirs, &error);
    return status == MOTIONINTERP_OK ? status : mip_fail(context, status, "%s", error.text);
}

MotioninterpStatus mip_struct_check_output(MotioninterpContext *context, MipStructType type,
                                           const void *theirs)
{
    MotioninterpMessage error;
    const MotioninterpStatus status = mip_struct_check(type, theirs, &error);
    return status == MOTIONINTERP_OK ? status : mip_fail(context, status, "%s", error.text);
}

/* The compiler's test also asks whether the operating system saves the registers. */
static MotioninterpCpuLevel best_cpu_level(void)
{
#ifdef MIP_HAVE_AVX2
    if (!__builtin_cpu_supports("avx2") || !__builtin_cpu_supports("bmi") || !__builtin_cpu_supports("bmi2"))
        return MOTIONINTERP_CPU_SCALAR;
    const bool avx512 = __builtin_cpu_supports("avx512f") && __builtin_cpu_supports("avx512bw") &&
                        __builtin_cpu_supports("avx512dq") && __builtin_cpu_supports("avx512vl") &&
                        __builtin_cpu_supports("avx512vbmi") && __builtin_cpu_supports("avx512vnni");
    return avx512 ? MOTIONINTERP_CPU_AVX512 : MOTIONINTERP_CPU_AVX2;
#else
    return MOTIONINTERP_CPU_SCALAR;
#endif
}

static bool names_cuda_objects(const MotioninterpContextOptions *options)
{
    return options->cuda_context || options->cuda_stream || options->use_cuda_stream;
}

static MotioninterpStatus check_options(MotioninterpContext *context,
                                        const MotioninterpContextOptions *options)
{
    if (options->backend > MOTIONINTERP_BACKEND_CUDA)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "backend %u is not auto (0), cpu (1) or cuda (2)",
                        options->backend);
    if (options->threads > MOTIONINTERP_MAX_THREADS)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "threads is %u; the most is %d", options->threads,
                        MOTIONINTERP_MAX_THREADS);
    if (options->cpu_level > MOTIONINTERP_CPU_AVX512)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "cpu_level %u is not auto (0), scalar (1), avx2 (2) or avx512 (3)",
                        options->cpu_level);
    if (options->use_cuda_stream > 1)
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT, "use_cuda_stream is %u, not 0 or 1",
                        options->use_cuda_stream);
    if (options->backend == MOTIONINTERP_BACKEND_CPU && names_cuda_objects(options))
        return mip_fail(context, MOTIONINTERP_ERR_ARGUMENT,
                        "a CUDA context or stream was given, but the backend is the CPU");
    return MOTIONINTERP_OK;
}

static MotioninterpStatus choose_backend(MotioninterpContext *context,
                                         const MotioninterpContextOptions *options)
{
    if (options->backend == MOTIONINTERP_BACKEND_CPU)
        return mip_report(&context->reason, MOTIONINTERP_OK, "the CPU was asked for");
    const bool required = options->backend == MOTIONINTERP_BACKEND_CUDA || names_cuda_objects(options);

    /* A failure that `auto` recovers from is a reason, not an error. */
    const MotioninterpStatus status = mip_cuda_open(options, &context->cuda, &context->reason);
    if (status != MOTIONINTERP_OK)
        return required ? mip_fail(context, status, "%s", context->reason.text) : MOTIONINTERP_OK;
    (void)snprintf(context->name, sizeof context->name, "%s", context->cuda->info.name);
    return mip_report(&context->reason, status, "CUDA %s", required ? "was asked for" : "is usable");
}

static MotioninterpStatus start(MotioninterpContext *context, const MotioninterpContextOptions *options)
{
    MotioninterpStatus status = check_options(context, options);
    if (status == MOTIONINTERP_OK)
        status = choose_backend(context, options);
    if (status != MOTIONINTERP_OK)
        return status;

    context->cpu_level = best_cpu_level();
    if (options->cpu_level != MOTIONINTERP_CPU_AUTO && options->cpu_level < (uint32_t)context->cpu_level)
        context->cpu_level = (MotioninterpCpuLevel)options->cpu_level;
    int threads = (int)options->threads;
    if (!threads)
        threads =
            mip_min(mip_usable_cores(), context->cuda ? DEFAULT_COPY_THREADS : MOTIONINTERP_MAX_THREADS);
    MotioninterpMessage line;
    status = mip_pool_create(threads, &context->pool, &line);
    if (status != MOTIONINTERP_OK)
        return mip_fail(context, status, "%s", line.text);

    if (!context->cuda)
        (void)snprintf(context->name, sizeof context->name, "CPU (%s, %d thread%s)",
                       level_names[context->cpu_level], threads, threads == 1 ? "" : "s");
    mip_format_message(&line, "using %s: %s", context->name, context->reason.text);
    log_line(context, MOTIONINTERP_LOG_INFO, line.text);
    return MOTIONINTERP_OK;
}

static void free_context(MotioninterpContext *context)
{
    mip_cuda_close(context->cuda);
    mip_pool_destroy(context->pool);
    mip_free(context);
}

MotioninterpStatus motioninterp_context_options_parse(MotioninterpContextOptions *options, const char *text,
                                                      MotioninterpMessage *error)
{
    typedef MotioninterpContextOptions Options;
    static const MipKey keys[] = {
        {"backend", offsetof(Options, backend), MIP_KEY_CHOICE, 0, 2, 0, "auto, cpu, cuda"},
        {"device", offsetof(Options, device), MIP_KEY_INTEGER, 0, INT32_MAX},
        {"threads", offsetof(Options, threads), MIP_KEY_INTEGER, 0, MOTIONINTERP_MAX_THREADS},
    };
    static const MipOptionTable table = {keys, MIP_COUNT(keys)};
    return mip_options_parse(&table, OPTIONS_TYPE, options, &(Options){0}, text, error);
}

MotioninterpStatus motioninterp_context_create(const MotioninterpContextOptions *options,
                                               MotioninterpContext **context, MotioninterpMessage *error)
{
    if (!context)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the place for the new context is NULL");
    *context = NULL;
    MotioninterpContextOptions wanted = {0};
    MotioninterpStatus status = MOTIONINTERP_OK;
    if (options)
        status = mip_struct_read(OPTIONS_TYPE, &wanted, options, error);
    if (status != MOTIONINTERP_OK)
        return status;

    MotioninterpContext blank = {.log = wanted.log, .log_opaque = wanted.log_opaque};
    MotioninterpContext *created = mip_alloc(&blank, sizeof *created);
    if (!created)
        return mip_report(error, MOTIONINTERP_ERR_MEMORY, "%s", blank.error.text);
    *created = blank;
    status = start(created, &wanted);
    if (status != MOTIONINTERP_OK) {
        mip_format_message(error, "%s", created->error.text);
        free_context(created);
        return status;
    }
    *context = created;
    return MOTIONINTERP_OK;
}

void motioninterp_context_destroy(MotioninterpContext *context)
{
    if (!context)
        return;
    context->destroyed = true;
    if (context->jobs == 0)
        free_context(context);
}

void mip_context_retain(MotioninterpContext *context)
{
    context->jobs++;
}

void mip_context_release(MotioninterpContext *context)
{
    if (--context->jobs == 0 && context->destroyed)
        free_context(context);
}

MotioninterpStatus mip_enter_for(MotioninterpContext *context, MipStreamWork work)
{
    if (!context->cuda)
        return MOTIONINTERP_OK;
    const MotioninterpStatus status = mip_cuda_enter(context->cuda);
    const MipCapture capture = context->cuda->capture;
    if (status != MOTIONINTERP_OK || work == MIP_NO_STREAM_WORK)
        return status;
    if (capture == MIP_CAPTURE_BARS_STREAM)
        return mip_fail(context, MOTIONINTERP_ERR_STATE,
                        "the context's stream takes no work until a capture ends: its own, which has failed, "
                        "or for the default stream that of a blocking stream");
    if (capture == MIP_CAPTURE_ACTIVE && work == MIP_LIVE_WORK)
        return mip_fail(context, MOTIONINTERP_ERR_STATE,
                        "the context's stream is being captured into a graph; only demosaic, block search "
                        "and copies within device memory can be captured");
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_enter(MotioninterpContext *context)
{
    return mip_enter_for(context, MIP_LIVE_WORK);
}

MotioninterpStatus mip_leave(MotioninterpContext *context, MotioninterpStatus status)
{
    const MotioninterpStatus failure = context->cuda ? mip_cuda_leave(context->cuda) : MOTIONINTERP_OK;
    return failure ? mip_fail(context, failure, "%s", context->cuda->failure_message.text) : status;
}

const char *motioninterp_context_error(const MotioninterpContext *context)
{
    return context ? context->error.text : "the context is NULL";
}

MotioninterpStatus motioninterp_context_info(MotioninterpContext *context, MotioninterpContextInfo *info)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MipStructType type = MIP_STRUCT_TYPE(MotioninterpContextInfo, cuda_stream);
    const MotioninterpStatus status = mip_struct_check_output(context, type, info);
    if (status != MOTIONINTERP_OK)
        return status;
    MotioninterpContextInfo ours = {
        .backend = MOTIONINTERP_BACKEND_CPU,
        .threads = (uint32_t)mip_pool_threads(context->pool),
        .cpu_level = context->cpu_level,
        .jobs = context->jobs,
        .name = context->name,
        .reason = context->reason.text,
    };
    if (context->cuda) {
        ours.backend = MOTIONINTERP_BACKEND_CUDA;
        ours.device = (uint32_t)context->cuda->device;
        ours.device_bytes = context->cuda->device_bytes;
        ours.cuda_context = context->cuda->handle;
        ours.cuda_stream = context->cuda->streams[MIP_STREAM_COMPUTE];
    }
    mip_struct_write(type, info, &ours);
    return MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_context_wait(MotioninterpContext *context)
{
    if (!context)
        return MOTIONINTERP_ERR_ARGUMENT;
    const MotioninterpStatus status = mip_enter(context);
    if (status == MOTIONINTERP_OK && context->cuda)
        mip_cuda_wait_all(context->cuda);
    return mip_leave(context, status);
}
