/* From the times of a source's streams to those of the output. All are in microseconds unless stated. */
#ifndef CLI_IO_FFMPEG_PLACING_H
#define CLI_IO_FFMPEG_PLACING_H

#include "io/ffmpeg/libav.h"
#include "io/video.h"

typedef struct Placing {
    const Edit *edit; /* NULL if times only shift */
    int64_t origin;   /* the source's time that becomes 0 */
    int64_t end;      /* the source's time at which the output ends; INT64_MAX if it does not */
} Placing;

/* Whether the output starts with its first picture, whatever the other streams have before that. */
bool edit_moves_start(const Edit *edit);
bool edit_changes_speed(const Edit *edit);

/* Between seconds after the start of the edit, in the source and in the output. */
double edit_played(const Edit *edit, double elapsed);
double edit_elapsed(const Edit *edit, double played);

/* Both in ticks of `time_base`. What lies beyond the end comes to lie on it. */
int64_t placed_time(const Placing *placing, int64_t time, AVRational time_base);
bool is_beyond_end(const Placing *placing, int64_t time, AVRational time_base);

#endif
