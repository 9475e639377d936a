/* Streams of the emulated driver. Work is queued and runs only when something waits for it, the latest
 * moment that a GPU might choose, so a missing wait gives a wrong result. */
#ifndef MIP_TESTS_EMULATOR_STREAMS_H
#define MIP_TESTS_EMULATOR_STREAMS_H

#include <stdbool.h>

#include "cuda/api.h"
#include "tests/emulator/fibers.h"

/* "The first `position` operations of `stream` have run". */
struct CUevent_st {
    CUstream stream;
    uint64_t position;
};

typedef enum OperationKind { OPERATION_KERNEL, OPERATION_COPY, OPERATION_FILL, OPERATION_WAIT } OperationKind;

typedef struct Operation {
    struct Operation *next;
    OperationKind kind;

    struct CUevent_st awaited;

    uint8_t *destination;
    const uint8_t *source;
    size_t destination_pitch, source_pitch, row_bytes, rows;
    uint8_t value;

    const EmulatedKernel *kernel;
    EmulatedDim grid, block;
    size_t shared_bytes;
    size_t args_size;
    _Alignas(16) uint8_t args[];
} Operation;

typedef struct Capture {
    CUstream graph; /* NULL unless the stream is being captured */
    CUstreamCaptureMode mode;
    const void *thread;
    bool spoiled;
} Capture;

/* A graph is a stream that never runs. */
struct CUstream_st {
    CUstream next;
    CUcontext context;
    bool blocking;
    Capture capture;
    Operation *first, *last;
    uint64_t queued, done;
};

void *emulator_alloc(size_t size);

CUstream stream_create(CUcontext context);
void stream_destroy(CUstream stream);
CUstream streams_first(void);

/* Copies the operation, and `args_size` bytes from `args`. */
void stream_queue(CUstream stream, const Operation *operation, const void *args);
void stream_queue_all(CUstream stream, CUstream graph);
void stream_discard(CUstream stream);

void stream_run_until(CUstream stream, uint64_t position);
void streams_run_all(void);

/* If the test asks for it (control.h), runs all of the non-blocking streams that waits for nothing undone. */
void streams_rush(void);

#endif
