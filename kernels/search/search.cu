/* The kernels of the block search, as one module. */
#include "kernels/search/intra.cuh"
#include "kernels/search/motion.cuh"
#include "kernels/search/prepare.cuh"
#include "kernels/search/skip.cuh"
