/* Graphs of the emulated driver. They must be chains, which is all that the library builds. */
#include "tests/emulator/calls.h"
#include "tests/emulator/captures.h"

CUresult cuGraphCreate(CUgraph *graph, unsigned flags)
{
    ENTER(NEEDS_NOTHING);
    (void)flags;
    *graph = create_object(sizeof(struct CUstream_st));
    return MIP_CU_SUCCESS;
}

static CUresult add_node(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                         const Operation *operation, const void *args)
{
    CUstream chain = (CUstream)graph;
    if (count != (chain->first != NULL) || (count && *dependencies != (CUgraphNode)chain->last))
        emulator_die("a node does not follow the one before it, so the two may run at once");
    stream_queue(chain, operation, args);
    *node = (CUgraphNode)chain->last;
    return MIP_CU_SUCCESS;
}

CUresult cuGraphAddKernelNode_v2(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies,
                                 size_t count, const CUDA_KERNEL_NODE_PARAMS *kernel)
{
    ENTER(NEEDS_CONTEXT);
    Operation launch;
    return describe_launch(kernel, &launch)
               ? add_node(node, graph, dependencies, count, &launch, kernel->parameters[0])
               : MIP_CU_INVALID_VALUE;
}

CUresult cuGraphAddMemsetNode(CUgraphNode *node, CUgraph graph, const CUgraphNode *dependencies, size_t count,
                              const CUDA_MEMSET_NODE_PARAMS *fill, CUcontext context)
{
    ENTER(NEEDS_CONTEXT);
    Operation operation;
    if (context != current_context() || fill->element_bytes != 1 || fill->rows != 1 ||
        !describe_fill(fill->destination, fill->value, fill->width, &operation))
        return MIP_CU_INVALID_VALUE;
    return add_node(node, graph, dependencies, count, &operation, NULL);
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph, unsigned long long flags)
{
    ENTER(NEEDS_NO_CAPTURE);
    (void)flags;
    CUstream copy = create_object(sizeof *copy);
    stream_queue_all(copy, (CUstream)graph);
    *executable = (CUgraphExec)copy;
    return MIP_CU_SUCCESS;
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    ENTER(NEEDS_CONTEXT);
    const CUresult refusal = captures_check_work(current_context(), stream);
    if (refusal)
        return refusal;
    stream_queue_all(resolve_stream(stream), (CUstream)executable);
    emulator_control.launches++;
    return MIP_CU_SUCCESS;
}

CUresult cuGraphDestroy(CUgraph graph)
{
    ENTER_ANYWAY(NEEDS_NOTHING);
    stream_discard((CUstream)graph);
    destroy_object(graph);
    return outcome;
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    ENTER_ANYWAY(NEEDS_NO_CAPTURE);
    stream_discard((CUstream)executable);
    destroy_object(executable);
    return outcome;
}
