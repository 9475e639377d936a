/* How tests steer the emulated driver. They reach it through test_emulator() of tests/support/backend.h. */
#ifndef MIP_TESTS_EMULATOR_CONTROL_H
#define MIP_TESTS_EMULATOR_CONTROL_H

#include <stdbool.h>
#include <stddef.h>

typedef struct EmulatorControl {
    /* Set by the test. Zero is a healthy driver. */
    long fail_at_call;    /* the call that brings `calls` to this value fails... */
    const char *fail_in;  /* ...as does every call of the function with this name... */
    unsigned failure;     /* ...with this code. 700 is sticky until `stuck` is cleared. */
    int driver_version;   /* 0 means 13000 */
    size_t device_memory; /* 0 means no limit */
    bool stuck;
    bool rushes; /* non-blocking streams run as early as their waits allow, and not as late */

    /* Kept by the driver. */
    long calls;
    long launches;
    long host_waits;
    long live_objects; /* allocations, modules, streams, events, graphs and holds on the primary context */
    size_t device_bytes;
} EmulatorControl;

#endif
