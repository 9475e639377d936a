#include "tests/emulator/fibers.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum { MAX_THREADS = 1024, WARP = 32, STACK_BYTES = (128 << 10) + 192 /* staggered over the cache sets */ };

static void fiber_main(void);

#ifdef __x86_64__
/* swapcontext() makes a system call at every switch, which would take most of the tests' time. */
typedef void *Registers;
void emulator_switch(Registers *from, const Registers *to);
__asm__(".pushsection .text\n.hidden emulator_switch\n.globl emulator_switch\nemulator_switch:\n"
        "push %rbp\npush %rbx\npush %r12\npush %r13\npush %r14\npush %r15\n"
        "mov %rsp, (%rdi)\nmov (%rsi), %rsp\n"
        "pop %r15\npop %r14\npop %r13\npop %r12\npop %rbx\npop %rbp\npop %rax\njmp *%rax\n.popsection\n");

static void prepare_registers(Registers *registers, uint8_t *stack)
{
    uintptr_t *top = (uintptr_t *)(stack + STACK_BYTES);
    top[-2] = (uintptr_t)fiber_main;
    *registers = top - 8;
}
#else
#include <ucontext.h>
typedef ucontext_t Registers;
#define emulator_switch swapcontext

static void prepare_registers(Registers *registers, uint8_t *stack)
{
    getcontext(registers);
    registers->uc_stack = (stack_t){.ss_sp = stack, .ss_size = STACK_BYTES};
    makecontext(registers, fiber_main, 0);
}
#endif

typedef enum State { EXITED, RUNNABLE, AT_EXCHANGE, AT_BARRIER } State;

typedef struct Fiber {
    Registers registers;
    uint8_t *stack;
    State state;
    EmulatedDim index;
    unsigned mask;
    uint64_t value;
} Fiber;

EmulatedDim threadIdx, blockIdx, blockDim, gridDim;
unsigned emulated_lane;
void *emulated_dynamic_shared;

static Fiber fibers[MAX_THREADS];
static Fiber *running;
static Registers scheduler;
/* The lanes that have yet to run before the scheduler looks at their warp again; the last goes first. */
static Fiber *queue[WARP];
static int queued;
static const EmulatedKernel *current_kernel;
static const void *current_args;
static uint64_t published[WARP];
static int votes, counted_votes;

void emulator_die(const char *why)
{
    (void)fprintf(stderr, "emulated driver: %s\n", why);
    abort();
}

/* A lane hands over to the next one directly, which takes half the switches. */
static void pass_on(Registers *from)
{
    if (!queued) {
        emulator_switch(from, &scheduler);
        return;
    }
    running = queue[--queued];
    threadIdx = running->index;
    emulated_lane = (unsigned)(running - fibers) % WARP;
    emulator_switch(from, &running->registers);
}

static void yield(State state)
{
    running->state = state;
    pass_on(&running->registers);
}

/* A fiber never returns: it serves the same thread index of block after block. */
static void fiber_main(void)
{
    for (;;) {
        current_kernel->run(current_args);
        yield(EXITED);
    }
}

int emulator_barrier(int vote)
{
    votes += vote != 0;
    yield(AT_BARRIER);
    return counted_votes;
}

const uint64_t *emulator_exchange(unsigned *mask, uint64_t value)
{
    if (!(*mask >> emulated_lane & 1))
        emulator_die("a lane is missing from the mask of its own warp operation");
    running->mask = *mask;
    running->value = value;
    yield(AT_EXCHANGE);
    *mask = running->mask;
    return published;
}

/* Lets each group of lanes go on whose members have all arrived. False if there is none. */
static bool complete_exchanges(Fiber *warp)
{
    unsigned living = 0, waiting = 0;
    for (int lane = 0; lane < WARP; lane++) {
        living |= (unsigned)(warp[lane].state != EXITED) << lane;
        waiting |= (unsigned)(warp[lane].state == AT_EXCHANGE) << lane;
    }
    bool any = false;
    for (unsigned open = waiting; open;) {
        const unsigned mask = warp[__builtin_ctz(open)].mask;
        unsigned arrived = 0;
        for (unsigned rest = open & mask; rest; rest &= rest - 1)
            arrived |= warp[__builtin_ctz(rest)].mask == mask ? rest & -rest : 0;
        open &= ~arrived;
        if (arrived != (mask & living))
            continue;
        for (unsigned rest = arrived; rest; rest &= rest - 1) {
            const int lane = __builtin_ctz(rest);
            published[lane] = warp[lane].value;
            warp[lane].mask = arrived;
            warp[lane].state = RUNNABLE;
        }
        any = true;
    }
    if (waiting && !any)
        emulator_die("deadlock: lanes wait in a warp operation that others in its mask never reach");
    return any;
}

/* Runs the warp as far as the next barrier; true if it waits there. */
static bool run_warp(Fiber *warp, bool backwards)
{
    do {
        for (int i = 0; i < WARP; i++) {
            Fiber *fiber = &warp[backwards ? i : WARP - 1 - i];
            if (fiber->state == RUNNABLE)
                queue[queued++] = fiber;
        }
        if (queued)
            pass_on(&scheduler);
    } while (complete_exchanges(warp));
    bool waits = false;
    for (int lane = 0; lane < WARP; lane++) {
        if (warp[lane].state == AT_BARRIER) {
            warp[lane].state = RUNNABLE;
            waits = true;
        }
    }
    return waits;
}

/* Each thread runs as far ahead of the others as it may, and the order alternates from block to block,
 * so a missing barrier gives a wrong result in one or the other. */
static void run_block(unsigned threads, bool backwards)
{
    for (unsigned i = 0; i < threads; i++)
        fibers[i].state = RUNNABLE;
    const unsigned warps = (threads + WARP - 1) / WARP;
    for (bool waiting = true; waiting;) {
        waiting = false;
        for (unsigned i = 0; i < warps; i++)
            waiting |= run_warp(&fibers[WARP * (backwards ? warps - 1 - i : i)], backwards);
        counted_votes = votes;
        votes = 0;
    }
}

static void prepare_fibers(unsigned threads)
{
    static uint8_t *stacks;
    if (!stacks)
        stacks = mmap(NULL, (size_t)MAX_THREADS * STACK_BYTES, PROT_READ | PROT_WRITE,
                      MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (stacks == MAP_FAILED)
        emulator_die("no memory for the fibers' stacks");
    for (unsigned i = 0; i < threads; i++) {
        Fiber *fiber = &fibers[i];
        if (!fiber->stack) {
            fiber->stack = stacks + (size_t)i * STACK_BYTES;
            prepare_registers(&fiber->registers, fiber->stack);
        }
        fiber->index =
            (EmulatedDim){i % blockDim.x, i / blockDim.x % blockDim.y, i / blockDim.x / blockDim.y};
    }
}

void emulator_run_kernel(const EmulatedKernel *kernel, EmulatedDim grid, EmulatedDim block,
                         size_t shared_bytes, const void *args)
{
    const unsigned threads = block.x * block.y * block.z;
    gridDim = grid;
    blockDim = block;
    current_kernel = kernel;
    current_args = args;
    prepare_fibers(threads);
    emulated_dynamic_shared = malloc(shared_bytes ? shared_bytes : 1);
    if (!emulated_dynamic_shared)
        emulator_die("no memory for shared memory");
    const uint64_t blocks = (uint64_t)grid.x * grid.y * grid.z;
    for (uint64_t i = 0; i < blocks; i++) {
        blockIdx = (EmulatedDim){(unsigned)(i % grid.x), (unsigned)(i / grid.x % grid.y),
                                 (unsigned)(i / grid.x / grid.y)};
        memset(emulated_dynamic_shared, 0xa5, shared_bytes);
        run_block(threads, i % 2);
    }
    free(emulated_dynamic_shared);
}
