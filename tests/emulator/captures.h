/* What an application's stream capture forbids. A call that breaks a rule fails, and spoils the capture. The
 * suite `capture` holds these rules and the real driver's to the same table. */
#ifndef MIP_TESTS_EMULATOR_CAPTURES_H
#define MIP_TESTS_EMULATOR_CAPTURES_H

#include "tests/emulator/streams.h"

/* For allocating, freeing and waiting. They are forbidden during the thread's own capture, and during any
 * other thread's in global mode, unless the calling thread is in relaxed mode. */
CUresult captures_check_unsafe_call(void);

/* No thread, in any mode, may wait for a stream that is being captured, or for its whole context. */
CUresult captures_check_wait(CUcontext context, CUstream only);

/* Nor may it use the default stream, NULL, while a blocking stream is being captured. */
CUresult captures_check_work(CUcontext context, CUstream stream);

#endif
