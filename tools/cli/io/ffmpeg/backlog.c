#include "io/ffmpeg/backlog.h"

#include <errno.h>
#include <pthread.h>

#include <libavutil/fifo.h>

enum { MEMORY_BYTES = 4 << 20 };

/* The packets in memory are older than those in the file. */
struct Backlog {
    pthread_mutex_t lock;
    AVFifo *packets;
    size_t bytes;
    FILE *file;
    off_t read_at, write_at;
};

Backlog *backlog_create(void)
{
    Backlog *backlog = allocate(1, sizeof *backlog);
    if (!backlog)
        return NULL;
    backlog->packets = av_fifo_alloc2(64, sizeof(AVPacket *), AV_FIFO_FLAG_AUTO_GROW);
    if (!backlog->packets) {
        free(backlog);
        fail("out of memory");
        return NULL;
    }
    pthread_mutex_init(&backlog->lock, NULL);
    return backlog;
}

static bool put(FILE *file, const void *bytes, size_t size)
{
    return size == 0 || fwrite(bytes, size, 1, file) == 1;
}

static bool get(FILE *file, void *bytes, size_t size)
{
    return size == 0 || fread(bytes, size, 1, file) == 1;
}

/* Each struct as it is, then the bytes that it points to. */
static bool store(Backlog *backlog, const AVPacket *packet)
{
    if (!backlog->file && !(backlog->file = tmpfile()))
        return false;
    FILE *file = backlog->file;
    bool stored = fseeko(file, backlog->write_at, SEEK_SET) == 0 && put(file, packet, sizeof *packet) &&
                  put(file, packet->data, (size_t)packet->size);
    for (int i = 0; stored && i < packet->side_data_elems; i++) {
        const AVPacketSideData *side = &packet->side_data[i];
        stored = put(file, side, sizeof *side) && put(file, side->data, side->size);
    }
    if (!stored || fflush(file) != 0)
        return false;
    backlog->write_at = ftello(file);
    return true;
}

static bool restore(Backlog *backlog, AVPacket *packet)
{
    FILE *file = backlog->file;
    AVPacket stored;
    if (!packet || fseeko(file, backlog->read_at, SEEK_SET) != 0 || !get(file, &stored, sizeof stored) ||
        av_new_packet(packet, stored.size) < 0 || !get(file, packet->data, (size_t)packet->size))
        return false;
    for (int i = 0; i < stored.side_data_elems; i++) {
        AVPacketSideData side;
        uint8_t *data =
            get(file, &side, sizeof side) ? av_packet_new_side_data(packet, side.type, side.size) : NULL;
        if (!data || !get(file, data, side.size))
            return false;
    }
    packet->pts = stored.pts;
    packet->dts = stored.dts;
    packet->duration = stored.duration;
    packet->stream_index = stored.stream_index;
    packet->flags = stored.flags;
    backlog->read_at = ftello(file);
    if (backlog->read_at == backlog->write_at)
        backlog->read_at = backlog->write_at = 0;
    return true;
}

static bool fail_file(void)
{
    return fail("cannot keep waiting sound in a temporary file: %s", strerror(errno));
}

bool backlog_add(Backlog *backlog, AVPacket *packet)
{
    pthread_mutex_lock(&backlog->lock);
    bool added = true;
    if (backlog->write_at == 0 && backlog->bytes < MEMORY_BYTES &&
        av_fifo_write(backlog->packets, &packet, 1) >= 0) {
        backlog->bytes += packet_bytes(packet);
    } else {
        added = store(backlog, packet) || fail_file();
        av_packet_free(&packet);
    }
    pthread_mutex_unlock(&backlog->lock);
    return added;
}

bool backlog_take(Backlog *backlog, AVPacket **packet)
{
    pthread_mutex_lock(&backlog->lock);
    bool taken = true;
    *packet = NULL;
    if (av_fifo_read(backlog->packets, packet, 1) >= 0)
        backlog->bytes -= packet_bytes(*packet);
    else if (backlog->write_at)
        taken = restore(backlog, *packet = av_packet_alloc()) || fail_file();
    pthread_mutex_unlock(&backlog->lock);
    if (!taken)
        av_packet_free(packet);
    return taken;
}

void backlog_free(Backlog *backlog)
{
    if (!backlog)
        return;
    for (AVPacket *packet; av_fifo_read(backlog->packets, &packet, 1) >= 0;)
        av_packet_free(&packet);
    av_fifo_freep2(&backlog->packets);
    if (backlog->file)
        (void)fclose(backlog->file);
    pthread_mutex_destroy(&backlog->lock);
    free(backlog);
}
