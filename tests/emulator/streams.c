#include "tests/emulator/streams.h"

#include <stdlib.h>
#include <string.h>

#include "tests/emulator/calls.h"

/* A real queue is finite too, and makes the host wait when it is full. */
enum { QUEUE_LIMIT = 1024 };

/* Events may outlive their stream, so destroyed ones are kept, but apart: many calls look at every living
 * one. */
static CUstream all_streams, destroyed_streams;

void *emulator_alloc(size_t size)
{
    void *memory = calloc(1, size);
    if (!memory)
        emulator_die("out of memory");
    return memory;
}

CUstream stream_create(CUcontext context)
{
    CUstream stream = emulator_alloc(sizeof *stream);
    *stream = (struct CUstream_st){.next = all_streams, .context = context};
    all_streams = stream;
    return stream;
}

void stream_destroy(CUstream stream)
{
    stream_run_until(stream, stream->queued);
    CUstream *link = &all_streams;
    while (*link && *link != stream)
        link = &(*link)->next;
    if (!*link)
        emulator_die("destroying a stream that does not exist");
    *link = stream->next;
    stream->next = destroyed_streams;
    destroyed_streams = stream;
}

CUstream streams_first(void)
{
    return all_streams;
}

void stream_queue(CUstream stream, const Operation *operation, const void *args)
{
    Operation *copy = emulator_alloc(sizeof *copy + operation->args_size);
    *copy = *operation;
    copy->next = NULL;
    if (operation->args_size)
        memcpy(copy->args, args, operation->args_size);
    CUstream target = stream->capture.graph ? stream->capture.graph : stream;
    *(target->first ? &target->last->next : &target->first) = copy;
    target->last = copy;
    if (!stream->capture.graph && stream->context && ++stream->queued - stream->done > QUEUE_LIMIT)
        stream_run_until(stream, stream->done + 1);
}

void stream_queue_all(CUstream stream, CUstream graph)
{
    for (const Operation *operation = graph->first; operation; operation = operation->next)
        stream_queue(stream, operation, operation->args);
}

void stream_discard(CUstream stream)
{
    while (stream->first) {
        Operation *operation = stream->first;
        stream->first = operation->next;
        free(operation);
    }
}

static bool is_ready(const Operation *operation)
{
    return operation && (operation->kind != OPERATION_WAIT || !operation->awaited.stream ||
                         operation->awaited.stream->done >= operation->awaited.position);
}

/* NOLINTNEXTLINE(misc-no-recursion): a wait runs the stream that it waits for */
void stream_run_until(CUstream stream, uint64_t position)
{
    while (stream && stream->done < position) {
        Operation *operation = stream->first;
        if (!is_ready(operation)) {
            stream_run_until(operation->awaited.stream, operation->awaited.position);
            continue;
        }
        stream->first = operation->next;
        switch (operation->kind) {
        case OPERATION_KERNEL:
            emulator_run_kernel(operation->kernel, operation->grid, operation->block, operation->shared_bytes,
                                operation->args);
            break;
        case OPERATION_COPY:
            for (size_t y = 0; y < operation->rows; y++)
                memcpy(operation->destination + y * operation->destination_pitch,
                       operation->source + y * operation->source_pitch, operation->row_bytes);
            break;
        case OPERATION_FILL:
            memset(operation->destination, operation->value, operation->row_bytes);
            break;
        case OPERATION_WAIT:
            break;
        }
        stream->done++;
        free(operation);
        if (stream->blocking)
            streams_rush();
    }
}

void streams_run_all(void)
{
    for (CUstream stream = all_streams; stream; stream = stream->next)
        stream_run_until(stream, stream->queued);
}

/* NOLINTNEXTLINE(misc-no-recursion): only once, as these streams are not blocking */
void streams_rush(void)
{
    for (bool has_run = emulator_control.rushes; has_run;) {
        has_run = false;
        for (CUstream stream = all_streams; stream; stream = stream->next) {
            const bool is_own = stream->context && !stream->blocking;
            for (; is_own && is_ready(stream->first); has_run = true)
                stream_run_until(stream, stream->done + 1);
        }
    }
}
