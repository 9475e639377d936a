/* The program's Y4M, PNM, SER and DNG readers. */
#include <stdio.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/fuzz/fuzz.h"
#include "tools/cli/io/video.h"

enum { MOST_PIXELS = 1 << 16 };

static void read_all(VideoReader *reader)
{
    MotioninterpPicture picture = video_picture(video_reader_info(reader));
    expect(motioninterp_picture_plane_size(&picture, 0, NULL) > 0);
    if (picture.width * picture.height > MOST_PIXELS)
        return;
    fuzz_picture_alloc(&picture);
    FrameStamp stamp;
    for (int64_t previous = -1; video_read(reader, &picture, &stamp) == READ_FRAME;
         previous = stamp.timestamp)
        expect(stamp.timestamp > previous);
    fuzz_picture_free(&picture);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    const int file = memfd_create("input", 0);
    expect(file >= 0 && write(file, data, size) == (ssize_t)size);
    char path[32];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    for (int seeks = 0; seeks < 2; seeks++) {
        VideoReader *reader = video_reader_open(path, &(InputOptions){.wants_mosaic = true});
        if (reader && (!seeks || video_reader_seek(reader, 2, 1)))
            read_all(reader);
        video_reader_close(reader);
    }
    close(file);
    return 0;
}
