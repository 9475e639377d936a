/* Containers and compressed images: through FFmpeg's libraries (io/ffmpeg), or refused with advice in a build
 * without them (io/no_ffmpeg.c). */
#ifndef CLI_IO_CONTAINER_H
#define CLI_IO_CONTAINER_H

#include "io/formats.h"

/* One line for `motioninterp info`. */
const char *container_support(void);

VideoReader *container_reader_open(FILE *file, const char *name, const InputOptions *options);
VideoWriter *container_writer_open(OutputFile *output, const WriteRequest *request);

/* Whether `reader`, which may be NULL or of any kind, has sound or subtitles. */
bool container_has_other_streams(const VideoReader *reader);
bool container_has_sound(const VideoReader *reader);
/* Whether a file of this name can state a rotation, so that its frames need not be turned. */
bool container_holds_rotation(const char *path, const OutputOptions *options);
/* Whether the extension is that of any kind of image that FFmpeg knows. */
bool container_names_image(const char *path);
/* Whether this build has an encoder for an MP4 that common players open. */
bool container_writes_mp4(void);

#endif
