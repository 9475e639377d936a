/* Chains of launches and fills that start with one call. They are built from nodes, never by capturing a
 * stream: while any stream is captured, the application's other threads cannot synchronise the device. */
#ifndef MIP_CUDA_GRAPH_H
#define MIP_CUDA_GRAPH_H

#include "cuda/dispatch.h"

typedef struct MipGraphBuilder {
    CUgraph graph;
    CUgraphNode last; /* NULL while the graph is empty */
} MipGraphBuilder;

/* Between begin and end, what is queued on MIP_STREAM_GRAPH is added to the chain. The graph is NULL if
 * nothing was, or after a failure. */
void mip_cuda_graph_begin(MipCuda *cuda);
CUgraphExec mip_cuda_graph_end(MipCuda *cuda);

/* Both accept a NULL graph. */
void mip_cuda_graph_launch(MipCuda *cuda, CUgraphExec graph, MipStream stream);
void mip_cuda_graph_destroy(MipCuda *cuda, CUgraphExec graph);

/* For the dispatcher. */
void mip_cuda_graph_add_kernel(MipCuda *cuda, const MipCudaKernelNode *node);
void mip_cuda_graph_add_fill(MipCuda *cuda, const MipCudaFillNode *node);

#endif
