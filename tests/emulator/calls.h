/* What the emulated driver's entry points share. */
#ifndef MIP_TESTS_EMULATOR_CALLS_H
#define MIP_TESTS_EMULATOR_CALLS_H

#include "tests/emulator/application.h"
#include "tests/emulator/control.h"
#include "tests/emulator/streams.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator and its parameter list */
#define DECLARE(symbol, parameters) EMULATOR_EXPORT CUresult symbol parameters;
MIP_CUDA_FUNCTIONS(DECLARE)
APPLICATION_CUDA_FUNCTIONS(DECLARE)

extern EMULATOR_EXPORT EmulatorControl emulator_control;

typedef enum Needs {
    NEEDS_NOTHING,
    NEEDS_CONTEXT,
    NEEDS_NO_CAPTURE, /* a context, and no capture that forbids this thread to allocate, free or wait */
} Needs;

/* Takes the driver's lock, and returns the failure that the call is to report. */
CUresult begin_call(const char *name, Needs needs);
void end_call(const CUresult *result);

/* Opens a call that does its work even when it reports `outcome`, as the real ones that destroy do. */
#define ENTER_ANYWAY(needs) \
    __attribute__((cleanup(end_call))) const CUresult outcome = begin_call(__func__, needs)

#define ENTER(needs)     \
    ENTER_ANYWAY(needs); \
    if (outcome)         \
    return outcome

CUcontext current_context(void);

/* The default stream for NULL. */
CUstream resolve_stream(CUstream stream);

void *create_object(size_t size);
void destroy_object(void *object);

/* Each checks a call's arguments, and describes its work. */
bool describe_launch(const MipCudaKernelNode *launch, Operation *operation);
bool describe_fill(CUdeviceptr address, unsigned value, size_t size, Operation *operation);

#endif
