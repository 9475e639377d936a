#include "io/ffmpeg/appended.h"

#include <string.h>
#include <unistd.h>

/* The files of one recorder agree in their first 8 bytes, which an index is unlikely to hold by chance. */
enum { SIGNATURE_BYTES = 8, CHUNK_BYTES = 1 << 15 };

bool ends_in_unread_file(const Demuxer *demuxer)
{
    if (!demuxer_kind_is(demuxer, "mov,flv,asf"))
        return false;
    uint8_t chunk[CHUNK_BYTES + SIGNATURE_BYTES];
    for (int64_t at = demuxer->last_packet_at + 1; at < demuxer->size; at += CHUNK_BYTES) {
        const ssize_t got = pread(fileno(demuxer->file), chunk, sizeof chunk, demuxer->start + at);
        if (got > 0 && memmem(chunk, (size_t)got, demuxer->head, SIGNATURE_BYTES))
            return true;
    }
    return false;
}
