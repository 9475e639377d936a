#include "cuda/graph.h"

#include "cuda/gpu.h"

void mip_cuda_graph_begin(MipCuda *cuda)
{
    CUgraph graph = NULL;
    cuda->builder = (MipGraphBuilder){.graph = MIP_CUDA_TRY(cuda, cuGraphCreate, &graph, 0) ? graph : NULL};
}

void mip_cuda_graph_add_kernel(MipCuda *cuda, const MipCudaKernelNode *node)
{
    CUgraphNode previous = cuda->builder.last;
    (void)MIP_CUDA_TRY(cuda, cuGraphAddKernelNode_v2, &cuda->builder.last, cuda->builder.graph,
                       previous ? &previous : NULL, previous != NULL, node);
}

void mip_cuda_graph_add_fill(MipCuda *cuda, const MipCudaFillNode *node)
{
    CUgraphNode previous = cuda->builder.last;
    (void)MIP_CUDA_TRY(cuda, cuGraphAddMemsetNode, &cuda->builder.last, cuda->builder.graph,
                       previous ? &previous : NULL, previous != NULL, node, cuda->handle);
}

CUgraphExec mip_cuda_graph_end(MipCuda *cuda)
{
    const MipGraphBuilder built = cuda->builder;
    CUgraphExec executable = NULL;
    if (built.last && !MIP_CUDA_TRY(cuda, cuGraphInstantiateWithFlags, &executable, built.graph, 0))
        executable = NULL;
    if (built.graph)
        mip_cuda_check(cuda, "cuGraphDestroy", cuda->driver.cuGraphDestroy(built.graph));
    return executable;
}

void mip_cuda_graph_launch(MipCuda *cuda, CUgraphExec graph, MipStream stream)
{
    if (graph)
        (void)MIP_CUDA_TRY(cuda, cuGraphLaunch, graph, cuda->streams[stream]);
}

void mip_cuda_graph_destroy(MipCuda *cuda, CUgraphExec graph)
{
    if (graph)
        (void)cuda->driver.cuGraphExecDestroy(graph);
}
