#include "cuda/copy.h"

#include "base/memory.h"
#include "cuda/gpu.h"
#include "kernels/frame/copy.h"

enum { ALL_CHUNK_BYTES = MIP_COPY_CHUNKS * MIP_COPY_CHUNK_BYTES };

/* A rectangle of bytes that exists on both sides. The device's stride is positive. */
typedef struct Piece {
    MipPlane host, device;
    size_t row_bytes;
    int rows;
} Piece;

typedef struct Transfer {
    MipCuda *cuda;
    MipPool *pool;
    MipStream stream;
    bool upload;
    Piece arriving[MIP_COPY_CHUNKS]; /* downloads that lie in a chunk, or are on their way there */
} Transfer;

MotioninterpStatus mip_copier_init(MipCuda *cuda, MotioninterpMessage *error)
{
    MipCopier *copier = &cuda->copier;
    copier->kernel = mip_cuda_kernel(cuda, &mip_image_copy, "copy_rows");
    copier->repacker = mip_cuda_kernel(cuda, &mip_image_copy, "repack_rows");
    for (int i = 0; i < MIP_COPY_CHUNKS; i++)
        copier->travelled[i] = mip_cuda_event_create(cuda);
    const MotioninterpStatus status = mip_cuda_alloc(cuda, ALL_CHUNK_BYTES, true, &copier->chunks);
    if (status == MOTIONINTERP_ERR_MEMORY)
        mip_format_message(error, "out of pinned host memory: %d bytes were needed", ALL_CHUNK_BYTES);
    return status;
}

void mip_copier_free(MipCuda *cuda)
{
    if (cuda->copier.chunks)
        mip_cuda_free(cuda, cuda->copier.chunks, ALL_CHUNK_BYTES, true);
    for (int i = 0; i < MIP_COPY_CHUNKS; i++)
        mip_cuda_event_destroy(cuda, cuda->copier.travelled[i]);
}

static void queue_piece(const Transfer *transfer, Piece piece)
{
    MipCuda *cuda = transfer->cuda;
    const int64_t dense = (int64_t)piece.row_bytes;
    if (piece.rows == 1 || (piece.host.stride == dense && piece.device.stride == dense)) {
        mip_cuda_copy_bytes(cuda, transfer->stream, transfer->upload ? piece.device.data : piece.host.data,
                            transfer->upload ? piece.host.data : piece.device.data,
                            piece.row_bytes * (size_t)piece.rows);
        return;
    }
    const MipCudaCopySide host = {
        .memory_type = MIP_CU_MEMORY_HOST, .host = piece.host.data, .pitch = (size_t)piece.host.stride};
    const MipCudaCopySide device = {.memory_type = MIP_CU_MEMORY_DEVICE,
                                    .device = (uintptr_t)piece.device.data,
                                    .pitch = (size_t)piece.device.stride};
    const MipCudaCopy2D copy = {transfer->upload ? host : device, transfer->upload ? device : host,
                                piece.row_bytes, (size_t)piece.rows};
    (void)MIP_CUDA_TRY(cuda, cuMemcpy2DAsync_v2, &copy, cuda->streams[transfer->stream]);
}

static MipPlane chunk_plane(const MipCopier *copier, int chunk, size_t row_bytes)
{
    return (MipPlane){copier->chunks + (size_t)chunk * MIP_COPY_CHUNK_BYTES, (int64_t)row_bytes};
}

/* Waits until the chunk is at rest, and hands a download in it to the caller. */
static void settle_chunk(Transfer *transfer, int chunk)
{
    MipCuda *cuda = transfer->cuda;
    Piece *piece = &transfer->arriving[chunk];
    mip_cuda_event_wait(cuda, cuda->copier.travelled[chunk]);
    if (piece->rows && !cuda->failure)
        mip_copy_rows(transfer->pool, piece->host, chunk_plane(&cuda->copier, chunk, piece->row_bytes),
                      piece->row_bytes, piece->rows);
    piece->rows = 0;
}

static void queue_through_chunk(Transfer *transfer, Piece piece)
{
    MipCuda *cuda = transfer->cuda;
    const int chunk = cuda->copier.next;
    cuda->copier.next = (chunk + 1) % MIP_COPY_CHUNKS;
    settle_chunk(transfer, chunk);
    const MipPlane pinned = chunk_plane(&cuda->copier, chunk, piece.row_bytes);
    if (transfer->upload)
        mip_copy_rows(transfer->pool, pinned, piece.host, piece.row_bytes, piece.rows);
    else
        transfer->arriving[chunk] = piece;
    piece.host = pinned;
    queue_piece(transfer, piece);
    mip_cuda_event_record(cuda, cuda->copier.travelled[chunk], transfer->stream);
}

static void queue_in_chunks(Transfer *transfer, Piece whole)
{
    for (size_t x = 0; x < whole.row_bytes; x += MIP_COPY_CHUNK_BYTES) {
        const size_t width =
            whole.row_bytes - x < MIP_COPY_CHUNK_BYTES ? whole.row_bytes - x : MIP_COPY_CHUNK_BYTES;
        const int rows = (int)(MIP_COPY_CHUNK_BYTES / width);
        for (int y = 0; y < whole.rows; y += rows) {
            queue_through_chunk(transfer, (Piece){{mip_row(whole.host, y) + x, whole.host.stride},
                                                  {mip_row(whole.device, y) + x, whole.device.stride},
                                                  width,
                                                  mip_min(rows, whole.rows - y)});
        }
    }
}

static MipPlane upside_down(MipPlane plane, int rows)
{
    return (MipPlane){mip_row(plane, rows - 1), -plane.stride};
}

static void copy_across(MipCuda *cuda, MipPool *pool, MipStream stream, const MipRegion *host,
                        const MipRegion *device, bool upload)
{
    Transfer transfer = {.cuda = cuda, .pool = pool, .stream = stream, .upload = upload};
    const bool pinned = host->memory == MOTIONINTERP_MEMORY_PINNED;
    if (pinned)
        mip_cuda_stream_follow(cuda, stream, host->copied);
    for (int i = 0; i < host->plane_count; i++) {
        Piece piece = {host->planes[i], device->planes[i], host->row_bytes[i], host->rows[i]};
        if (piece.device.stride < 0) {
            piece.host = upside_down(piece.host, piece.rows);
            piece.device = upside_down(piece.device, piece.rows);
        }
        if (pinned && piece.host.stride > 0) {
            queue_piece(&transfer, piece);
            continue;
        }
        if (pinned)
            mip_cuda_event_wait(cuda, host->copied);
        queue_in_chunks(&transfer, piece);
    }
    if (pinned)
        mip_cuda_event_record(cuda, host->copied, stream);
    for (int i = 0; i < MIP_COPY_CHUNKS; i++) {
        const int oldest = (cuda->copier.next + i) % MIP_COPY_CHUNKS;
        if (transfer.arriving[oldest].rows)
            settle_chunk(&transfer, oldest);
    }
}

static void copy_within(MipCuda *cuda, MipStream stream, const MipRegion *destination,
                        const MipRegion *source)
{
    const size_t bytes_per_block = (size_t)MIP_COPY_THREADS * MIP_COPY_BYTES_PER_THREAD;
    for (int i = 0; i < source->plane_count; i++) {
        const MipCopyArgs args = {destination->planes[i], source->planes[i], (int64_t)source->row_bytes[i]};
        const int blocks = (int)(mip_align(source->row_bytes[i], bytes_per_block) / bytes_per_block);
        const MipLaunch launch = {.kernel = cuda->copier.kernel,
                                  .grid = {.x = blocks, .y = source->rows[i]},
                                  .block = {.x = MIP_COPY_THREADS},
                                  .stream = stream};
        mip_cuda_launch(cuda, launch, &args);
    }
}

void mip_cuda_copy(MipCuda *cuda, MipPool *pool, MipStream stream, const MipRegion *destination,
                   const MipRegion *source)
{
    if (source->memory != MOTIONINTERP_MEMORY_DEVICE)
        copy_across(cuda, pool, stream, source, destination, true);
    else if (destination->memory != MOTIONINTERP_MEMORY_DEVICE)
        copy_across(cuda, pool, stream, destination, source, false);
    else
        copy_within(cuda, stream, destination, source);
}

void mip_cuda_repack(MipCuda *cuda, const MipRepackArgs *args, int components)
{
    const MipRepackComponent *largest = &args->components[0];
    const int blocks = mip_ceil_div(largest->width, MIP_REPACK_THREADS * MIP_REPACK_SAMPLES_PER_THREAD);
    const MipLaunch launch = {.kernel = cuda->copier.repacker,
                              .grid = {.x = blocks, .y = largest->height, .z = components},
                              .block = {.x = MIP_REPACK_THREADS},
                              .stream = MIP_STREAM_COMPUTE};
    mip_cuda_launch(cuda, launch, args);
}
