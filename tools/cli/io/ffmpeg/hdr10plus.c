#include "io/ffmpeg/hdr10plus.h"

enum { NAL_HEADER_BYTES = 2, NAL_FIRST_WITHOUT_PICTURE = 32, NAL_PREFIX_SEI = 39, SEI_REGISTERED_DATA = 4 };
/* A source frame whose time was rounded up to a millisecond is due all the same. */
enum { ROUNDING_MICROSECONDS = 500 };

static const uint8_t start_code[] = {0, 0, 1};

static int nal_type(const uint8_t *nal)
{
    return nal[0] >> 1 & 63;
}

/* Only where it is the unit's one message: any other would be about the old coding. */
static bool is_hdr10plus(const uint8_t *nal, size_t size)
{
    static const uint8_t signature[] = {0xB5, 0x00, 0x3C,
                                        0x00, 0x01, 0x04}; /* country, provider, application */
    enum { PAYLOAD_AT = NAL_HEADER_BYTES + 2 };
    if (size < PAYLOAD_AT + sizeof signature || nal_type(nal) != NAL_PREFIX_SEI ||
        nal[NAL_HEADER_BYTES] != SEI_REGISTERED_DATA ||
        memcmp(nal + PAYLOAD_AT, signature, sizeof signature) != 0)
        return false;
    size_t escapes = 0;
    for (size_t i = 2; i < size; i++)
        escapes += nal[i] == 3 && nal[i - 1] == 0 && nal[i - 2] == 0;
    return size - escapes == PAYLOAD_AT + nal[PAYLOAD_AT - 1] + 1U;
}

AVPacket *hdr10plus_extract(const AVCodecParameters *parameters, const AVPacket *packet)
{
    /* In MP4 and Matroska each unit follows its length, whose width this byte of the setup gives. */
    enum { WIDTH_AT = 21 };
    if (parameters->codec_id != AV_CODEC_ID_HEVC || parameters->extradata_size <= WIDTH_AT ||
        parameters->extradata[0] != 1 || packet->pts == AV_NOPTS_VALUE)
        return NULL;
    const size_t width = (parameters->extradata[WIDTH_AT] & 3U) + 1, end = (size_t)packet->size;
    for (size_t at = 0, size; at + width <= end; at += size) {
        size = 0;
        for (size_t i = 0; i < width; i++)
            size = size << 8 | packet->data[at++];
        if (size > end - at || !is_hdr10plus(packet->data + at, size))
            continue;
        AVPacket *message = av_packet_alloc();
        if (message && av_new_packet(message, (int)size) >= 0 && av_packet_copy_props(message, packet) >= 0)
            memcpy(message->data, packet->data + at, size);
        else
            av_packet_free(&message);
        return message;
    }
    return NULL;
}

void hdr10plus_add(Hdr10Plus *store, AVPacket *message)
{
    AVPacket **slot = &store->messages[store->count++ % HDR10PLUS_WINDOW];
    av_packet_free(slot);
    *slot = message;
}

static const AVPacket *message_at(const Hdr10Plus *store, int64_t time)
{
    const AVPacket *latest = NULL;
    for (size_t i = 0; i < FFMIN(store->count, HDR10PLUS_WINDOW); i++) {
        const AVPacket *message = store->messages[i];
        if (message->pts <= time + ROUNDING_MICROSECONDS && (!latest || message->pts > latest->pts))
            latest = message;
    }
    return latest;
}

/* Where the start code of the first slice lies; -1 if there is none. */
static int find_picture(const AVPacket *packet)
{
    for (int at = 0; at + (int)sizeof start_code + NAL_HEADER_BYTES <= packet->size; at++) {
        if (memcmp(packet->data + at, start_code, sizeof start_code) == 0 &&
            nal_type(packet->data + at + sizeof start_code) < NAL_FIRST_WITHOUT_PICTURE)
            return at;
    }
    return -1;
}

bool hdr10plus_insert(const Hdr10Plus *store, AVPacket *packet, AVRational time_base)
{
    const AVPacket *message = message_at(store, av_rescale_q(packet->pts, time_base, AV_TIME_BASE_Q));
    const int at = message ? find_picture(packet) : -1;
    if (at < 0)
        return true;
    const int added = (int)sizeof start_code + message->size, moved = packet->size - at;
    if (av_grow_packet(packet, added) < 0 || av_packet_make_writable(packet) < 0)
        return fail("out of memory");
    /* The slice's start code stays behind to serve the message, which also takes the slice's temporal layer.
     */
    uint8_t *nal = packet->data + at + sizeof start_code;
    memmove(packet->data + at + added, packet->data + at, (size_t)moved);
    memcpy(nal, message->data, (size_t)message->size);
    nal[1] = nal[added + 1];
    return true;
}

void hdr10plus_clear(Hdr10Plus *store)
{
    for (size_t i = 0; i < HDR10PLUS_WINDOW; i++)
        av_packet_free(&store->messages[i]);
}
