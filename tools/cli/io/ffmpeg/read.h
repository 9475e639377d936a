/* What a writer takes from a container that is being read. */
#ifndef CLI_IO_FFMPEG_READ_H
#define CLI_IO_FFMPEG_READ_H

#include "io/ffmpeg/backlog.h"
#include "io/ffmpeg/demuxer.h"
#include "io/ffmpeg/hdr.h"
#include "io/video.h"

typedef struct ContainerReader ContainerReader;

/* Valid only until the first frame is read. */
typedef struct ContainerFacts {
    Demuxer *demuxer;
    Hdr hdr;
    int64_t first_timestamp; /* of the video stream */
    bool is_turned;          /* its rotation has been applied to the frames */
} ContainerFacts;

/* NULL unless `reader`, which may be NULL, reads a container. */
ContainerReader *as_container(VideoReader *reader);
ContainerFacts container_facts(const ContainerReader *reader);

/* Before the first frame is read: the packets of the other streams, and the HDR10+ messages of the video as
 * packets of their own, will go into this backlog, which stays the reader's. */
Backlog *container_keep_packets(ContainerReader *reader);

#endif
