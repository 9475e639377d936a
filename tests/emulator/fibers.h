/* Runs a kernel that was compiled for the host: each thread of a block is a fiber. */
#ifndef MIP_TESTS_EMULATOR_FIBERS_H
#define MIP_TESTS_EMULATOR_FIBERS_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define EMULATOR_EXPORT __attribute__((visibility("default")))

typedef struct EmulatedDim {
    unsigned x, y, z;
} EmulatedDim;

/* What MIP_KERNEL exports under the kernel's name. */
typedef struct EmulatedKernel {
    void (*run)(const void *args);
    size_t args_size;
    unsigned max_threads;
    unsigned dynamic_shared_limit;
} EmulatedKernel;

/* Of the running fiber. The driver runs one kernel at a time. */
extern EmulatedDim threadIdx, blockIdx, blockDim, gridDim;
extern unsigned emulated_lane;
extern void *emulated_dynamic_shared;

void emulator_run_kernel(const EmulatedKernel *kernel, EmulatedDim grid, EmulatedDim block,
                         size_t shared_bytes, const void *args);

/* Waits for the block's living threads; returns how many gave a non-zero `vote`. */
int emulator_barrier(int vote);

/* Waits for the living lanes in `*mask` and returns the values of all lanes. Lanes that have exited are
 * taken out of `*mask`. */
const uint64_t *emulator_exchange(unsigned *mask, uint64_t value);

/* Reports a misuse that a real GPU would answer with undefined behaviour. */
__attribute__((noreturn)) void emulator_die(const char *why);

#ifdef __cplusplus
}
#endif

#endif
