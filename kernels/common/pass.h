/* Passes: functions of one item (team.h) that run from one source on both backends. A folder lists its passes
 * as X(name, function, arguments, lanes in a team on the GPU), and the macros here, in pass.cuh and in
 * src/core/pass.h turn that list into names, kernels and loops. */
#ifndef MIP_KERNELS_COMMON_PASS_H
#define MIP_KERNELS_COMMON_PASS_H

#include "kernels/common/team.h"

#define MIP_PASS_NAME(name, function, Args, lanes) MIP_PASS_##name,

enum { MIP_PASS_THREADS = 128, MIP_MAX_PASS_ARGS = 1024 };

/* A pass's kernel takes this, followed by the pass's arguments. */
typedef struct MipPassHeader {
    int columns, rows;
    uint64_t column_inverse; /* (2^32 - 1) / columns, which spares every thread a division */
} MipPassHeader;

/* How many items a pass has each way. */
typedef struct MipExtent {
    int x, y, z;
} MipExtent;

#endif
