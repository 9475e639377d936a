#include "tests/emulator/captures.h"

#include "tests/emulator/calls.h"

static _Thread_local CUstreamCaptureMode thread_mode = MIP_CU_CAPTURE_GLOBAL;

/* Its address tells the threads apart. */
static const void *this_thread(void)
{
    return &thread_mode;
}

static CUresult spoil(CUstream stream, CUresult result)
{
    stream->capture.spoiled = true;
    return result;
}

CUresult captures_check_unsafe_call(void)
{
    CUresult result = MIP_CU_SUCCESS;
    for (CUstream stream = streams_first(); stream && thread_mode != MIP_CU_CAPTURE_RELAXED;
         stream = stream->next) {
        const Capture capture = stream->capture;
        const bool forbids = capture.thread == this_thread() ? capture.mode != MIP_CU_CAPTURE_RELAXED
                                                             : capture.mode == MIP_CU_CAPTURE_GLOBAL &&
                                                                   thread_mode == MIP_CU_CAPTURE_GLOBAL;
        if (capture.graph && forbids)
            result = spoil(stream, MIP_CU_CAPTURE_UNSUPPORTED);
    }
    return result;
}

CUresult captures_check_wait(CUcontext context, CUstream only)
{
    CUresult result = MIP_CU_SUCCESS;
    for (CUstream stream = streams_first(); stream; stream = stream->next) {
        if (stream->capture.graph && (only ? stream == only : stream->context == context))
            result = spoil(stream, MIP_CU_CAPTURE_UNSUPPORTED);
    }
    return result;
}

static CUstream find_blocking_capture(CUcontext context)
{
    CUstream stream = streams_first();
    while (stream && !(stream->capture.graph && stream->blocking && stream->context == context))
        stream = stream->next;
    return stream;
}

CUresult captures_check_work(CUcontext context, CUstream stream)
{
    if (stream)
        return stream->capture.spoiled ? MIP_CU_CAPTURE_INVALIDATED : MIP_CU_SUCCESS;
    CUstream captured = find_blocking_capture(context);
    return captured ? spoil(captured, MIP_CU_CAPTURE_IMPLICIT) : MIP_CU_SUCCESS;
}

CUresult cuThreadExchangeStreamCaptureMode(CUstreamCaptureMode *mode)
{
    ENTER(NEEDS_NOTHING);
    const CUstreamCaptureMode previous = thread_mode;
    thread_mode = *mode;
    *mode = previous;
    return MIP_CU_SUCCESS;
}

CUresult cuStreamIsCapturing(CUstream stream, CUstreamCaptureStatus *status)
{
    ENTER(NEEDS_CONTEXT);
    if (!stream && find_blocking_capture(current_context()))
        return MIP_CU_CAPTURE_IMPLICIT;
    const Capture capture = resolve_stream(stream)->capture;
    *status = capture.spoiled ? MIP_CU_CAPTURE_SPOILED
              : capture.graph ? MIP_CU_CAPTURING
                              : MIP_CU_NOT_CAPTURING;
    return MIP_CU_SUCCESS;
}

CUresult cuStreamBeginCapture_v2(CUstream stream, CUstreamCaptureMode mode)
{
    ENTER(NEEDS_CONTEXT);
    stream->capture = (Capture){create_object(sizeof *stream), mode, this_thread(), false};
    return MIP_CU_SUCCESS;
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    ENTER(NEEDS_CONTEXT);
    const Capture capture = stream->capture;
    stream->capture = (Capture){0};
    *graph = capture.spoiled ? NULL : (CUgraph)capture.graph;
    if (!capture.spoiled)
        return MIP_CU_SUCCESS;
    stream_discard(capture.graph);
    destroy_object(capture.graph);
    return MIP_CU_CAPTURE_INVALIDATED;
}
