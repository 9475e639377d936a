/* In place of stretch.c, in a build without libavfilter. */
#include "io/ffmpeg/sound_engine.h"

SoundEngine *stretch_create(void)
{
    fail("--audio stretch needs libavfilter, which this program was built without; build it again with "
         "libavfilter-dev installed, or give --audio tape");
    return NULL;
}
