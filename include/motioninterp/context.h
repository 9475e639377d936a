/**
 * The context: where jobs run.
 *
 * One thread at a time may use a context and everything created from it; which thread may change from
 * call to call. Separate contexts are independent. Every call leaves the thread's current CUDA context
 * as it found it.
 *
 * The application may synchronise the device and capture its other streams into graphs at any time. While it
 * captures the context's own stream, creating and destroying work, and demosaic, block search and picture
 * copies that touch only device memory are recorded. Other calls return MOTIONINTERP_ERR_STATE.
 */
#ifndef MOTIONINTERP_CONTEXT_H
#define MOTIONINTERP_CONTEXT_H

#include <motioninterp/base.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct MotioninterpContext MotioninterpContext;

typedef enum MotioninterpBackend {
    MOTIONINTERP_BACKEND_AUTO = 0, /**< CUDA if it works, else the CPU. */
    MOTIONINTERP_BACKEND_CPU = 1,  /**< Never loads the CUDA driver. */
    MOTIONINTERP_BACKEND_CUDA = 2, /**< Never falls back. */
} MotioninterpBackend;

/** Instruction sets of the CPU backend. All give the same bits. */
typedef enum MotioninterpCpuLevel {
    MOTIONINTERP_CPU_AUTO = 0,   /**< The best that the processor has. */
    MOTIONINTERP_CPU_SCALAR = 1, /**< Portable C. */
    MOTIONINTERP_CPU_AVX2 = 2,   /**< With BMI1 and BMI2, which came with it. */
    MOTIONINTERP_CPU_AVX512 = 3, /**< F, BW, DQ, VL, VBMI and VNNI, as on Ice Lake and Zen 4. Since 1.1. */
} MotioninterpCpuLevel;

/** The greatest `threads`. Since 1.1. */
#define MOTIONINTERP_MAX_THREADS 256

typedef enum MotioninterpLogLevel {
    MOTIONINTERP_LOG_ERROR = 1, /**< The message of a call that failed. */
    MOTIONINTERP_LOG_INFO = 2,  /**< A choice that the library made, such as the backend. */
} MotioninterpLogLevel;

/** Called on the caller's thread, inside a library call. It must not call the library on this context. */
typedef void (*MotioninterpLogCallback)(void *opaque, MotioninterpLogLevel level, const char *message);

typedef struct MotioninterpContextOptions {
    uint32_t struct_size;
    uint32_t backend;   /**< MotioninterpBackend. With a CUDA context or stream below, AUTO means CUDA. */
    uint32_t device;    /**< CUDA device index. Ignored when `cuda_context` or `cuda_stream` names one. */
    uint32_t threads;   /**< CPU threads, the caller's included: 1..256; 0 means one per usable core. */
    uint32_t cpu_level; /**< MotioninterpCpuLevel: the highest level to use, if the processor has it. */
    /** 1: work is ordered on `cuda_stream`, even if that is NULL, the default stream. 0: a non-NULL
     *  `cuda_stream` is used all the same; else the library makes a stream of its own. */
    uint32_t use_cuda_stream;
    /** The caller's CUcontext, primary or not; it must outlive this context. NULL means the context of
     *  `cuda_stream`, or else the device's primary context, which the CUDA runtime uses too. */
    void *cuda_context;
    void *cuda_stream;           /**< A CUstream or cudaStream_t; it must outlive this context. */
    MotioninterpLogCallback log; /**< May be NULL. */
    void *log_opaque;            /**< Passed to `log`. */
} MotioninterpContextOptions;
#define MOTIONINTERP_CONTEXT_OPTIONS(...)                              \
    {                                                                  \
        .struct_size = sizeof(MotioninterpContextOptions), __VA_ARGS__ \
    }

/** What a context runs on. The strings live as long as the context. */
typedef struct MotioninterpContextInfo {
    uint32_t struct_size;  /**< Set by the caller; the library fills in the rest. */
    uint32_t backend;      /**< MOTIONINTERP_BACKEND_CPU or MOTIONINTERP_BACKEND_CUDA. */
    uint32_t device;       /**< CUDA device index; 0 on the CPU. */
    uint32_t threads;      /**< CPU threads in use. On CUDA they copy host pictures. */
    uint32_t cpu_level;    /**< MotioninterpCpuLevel in use; never AUTO. */
    uint32_t jobs;         /**< Jobs and allocated pictures that are alive. */
    uint64_t device_bytes; /**< Device memory that they hold, without the driver's own. */
    const char *name;      /**< The GPU's name, or the CPU level and thread count. */
    const char *reason;    /**< Why this backend: for AUTO on the CPU, why CUDA cannot be used. */
    void *cuda_context;    /**< The CUcontext in use; NULL on the CPU. */
    void *cuda_stream;     /**< The CUstream on which device pictures are read and written. */
} MotioninterpContextInfo;
#define MOTIONINTERP_CONTEXT_INFO(...)                              \
    {                                                               \
        .struct_size = sizeof(MotioninterpContextInfo), __VA_ARGS__ \
    }

/** One CUDA device. */
typedef struct MotioninterpDeviceInfo {
    uint32_t struct_size;        /**< Set by the caller; the library fills in the rest. */
    uint32_t compute_capability; /**< 10 * major + minor: 90 for an H100. */
    uint32_t multiprocessors;
    uint32_t driver_version; /**< The newest CUDA that the driver runs, 1000 * major + 10 * minor. */
    uint64_t memory_bytes;
    char name[256];
} MotioninterpDeviceInfo;
#define MOTIONINTERP_DEVICE_INFO(...)                              \
    {                                                              \
        .struct_size = sizeof(MotioninterpDeviceInfo), __VA_ARGS__ \
    }

/**
 * Apply "key=value:key=value" to `options`. The keys are backend (auto, cpu, cuda), device and threads, and
 * leading values need none. Any thread; `error` may be NULL. Since 1.1.
 *
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT with `options` untouched and the valid choices in `error`.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_context_options_parse(MotioninterpContextOptions *options,
                                                                       const char *text,
                                                                       MotioninterpMessage *error);

/**
 * Create a context. `options` may be NULL for the defaults, and is only borrowed.
 *
 * @param error  Receives the cause of a failure; may be NULL.
 * @return MOTIONINTERP_OK, or ERR_ARGUMENT, ERR_MEMORY, ERR_UNAVAILABLE or ERR_DEVICE with `*context` NULL.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_context_create(const MotioninterpContextOptions *options,
                                                                MotioninterpContext **context,
                                                                MotioninterpMessage *error);

/**
 * Wait for the context's work and free it. Jobs and allocated pictures that are still alive keep it
 * until the last of them is destroyed, so the order of destruction does not matter.
 */
MOTIONINTERP_API void motioninterp_context_destroy(MotioninterpContext *context);

/** The message of the latest failure on this context or its jobs, or "". Valid until the next call. */
MOTIONINTERP_API const char *motioninterp_context_error(const MotioninterpContext *context);

/** Describe the context. @return MOTIONINTERP_OK or ERR_ARGUMENT. */
MOTIONINTERP_API MotioninterpStatus motioninterp_context_info(MotioninterpContext *context,
                                                              MotioninterpContextInfo *info);

/**
 * Block until all work queued on the context's stream, and all copies, have finished.
 * Returns at once on the CPU. @return MOTIONINTERP_OK, ERR_ARGUMENT or ERR_DEVICE.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_context_wait(MotioninterpContext *context);

/**
 * Count the CUDA devices. This starts the driver, so a child process forked afterwards cannot use CUDA.
 * Any thread. `error` may be NULL.
 *
 * @return MOTIONINTERP_OK; ERR_UNAVAILABLE, with a count of 0 and the reason in `error`; ERR_ARGUMENT.
 */
MOTIONINTERP_API MotioninterpStatus motioninterp_device_count(uint32_t *count, MotioninterpMessage *error);

/** Describe CUDA device `index`. Threads, `error` and errors as for motioninterp_device_count(). */
MOTIONINTERP_API MotioninterpStatus motioninterp_device_info(uint32_t index, MotioninterpDeviceInfo *info,
                                                             MotioninterpMessage *error);

#ifdef __cplusplus
}
#endif

#endif
