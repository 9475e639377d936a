/* The bytes of a picture, to and from a file. */
#include <pthread.h>
#include <unistd.h>

#include "image/samples.h"
#include "io/formats.h"

#if __BYTE_ORDER__ != __ORDER_LITTLE_ENDIAN__
#error "deep samples are read and written in the host's byte order, which must be little-endian"
#endif

/* One core copies a file's cached bytes more slowly than a GPU takes them. A thread for less than the least
 * share would cost more than it saves. */
enum { MOST_SHARES = 8, LEAST_SHARE_BYTES = 640 << 10 };

typedef struct Share {
    uint8_t *data;
    size_t size;
    off_t position;
    pthread_t thread;
    int file;
    bool has_thread, is_read;
} Share;

static void *read_share(void *opaque)
{
    Share *share = opaque;
    share->is_read = pread(share->file, share->data, share->size, share->position) == (ssize_t)share->size;
    return NULL;
}

/* False, and without moving in the file, if it is not worth it or fails. */
static bool read_in_shares(FILE *file, void *data, size_t size)
{
    const size_t count = size / LEAST_SHARE_BYTES < MOST_SHARES ? size / LEAST_SHARE_BYTES : MOST_SHARES;
    if (count < 2 || input_remaining(file) < (int64_t)size)
        return false;
    const off_t start = ftello(file);
    Share shares[MOST_SHARES];
    for (size_t i = 0; i < count; i++) {
        const size_t first = size * i / count, end = size * (i + 1) / count;
        shares[i] = (Share){(uint8_t *)data + first, end - first, start + (off_t)first, .file = fileno(file)};
        shares[i].has_thread = i > 0 && pthread_create(&shares[i].thread, NULL, read_share, &shares[i]) == 0;
    }
    bool is_read = true;
    for (Share *share = shares; share < shares + count; share++) {
        if (share->has_thread)
            pthread_join(share->thread, NULL);
        else
            read_share(share);
        is_read &= share->is_read;
    }
    return is_read && fseeko(file, start + (off_t)size, SEEK_SET) == 0;
}

/* A plane as pieces that are contiguous in memory: its rows, or all of it at once. */
typedef struct Pieces {
    uint8_t *data;
    int64_t stride;
    size_t size;
    uint32_t count;
} Pieces;

static Pieces plane_pieces(const MotioninterpPicture *picture, uint32_t plane)
{
    Pieces pieces = {picture->data[plane], picture->stride[plane]};
    pieces.count = motioninterp_picture_plane_size(picture, plane, &pieces.size);
    if (pieces.count && (pieces.stride == 0 || pieces.stride == (int64_t)pieces.size)) {
        pieces.size *= pieces.count;
        pieces.count = 1;
    }
    return pieces;
}

/* Those of `*plane`, joined with the planes that follow it in memory. Moves `*plane` past them. */
static Pieces next_pieces(const MotioninterpPicture *picture, uint32_t *plane)
{
    Pieces pieces = plane_pieces(picture, *plane);
    while (++*plane < MOTIONINTERP_MAX_PLANES && pieces.count == 1) {
        const Pieces following = plane_pieces(picture, *plane);
        if (following.count != 1 || following.data != pieces.data + pieces.size)
            break;
        pieces.size += following.size;
    }
    return pieces;
}

size_t planes_read(FILE *file, const MotioninterpPicture *picture)
{
    size_t total = 0;
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES;) {
        const Pieces pieces = next_pieces(picture, &plane);
        for (uint32_t i = 0; i < pieces.count; i++) {
            uint8_t *data = pieces.data + i * pieces.stride;
            const size_t got =
                read_in_shares(file, data, pieces.size) ? pieces.size : fread(data, 1, pieces.size, file);
            total += got;
            if (got < pieces.size)
                return total;
        }
    }
    return total;
}

bool planes_write(OutputFile *output, const MotioninterpPicture *picture)
{
    for (uint32_t plane = 0; plane < MOTIONINTERP_MAX_PLANES;) {
        const Pieces pieces = next_pieces(picture, &plane);
        for (uint32_t i = 0; i < pieces.count; i++) {
            if (!output_write(output, pieces.data + i * pieces.stride, pieces.size))
                return false;
        }
    }
    return true;
}
