#include "io/ffmpeg/placing.h"

#include <math.h>

bool edit_changes_speed(const Edit *edit)
{
    return edit && !speeds_are_normal(edit->speeds);
}

bool edit_moves_start(const Edit *edit)
{
    return edit && (edit->start > 0 || edit_changes_speed(edit));
}

double edit_played(const Edit *edit, double elapsed)
{
    return speeds_output_time(edit->speeds, edit->start + elapsed) -
           speeds_output_time(edit->speeds, edit->start);
}

double edit_elapsed(const Edit *edit, double played)
{
    return speeds_source_time(edit->speeds, speeds_output_time(edit->speeds, edit->start) + played) -
           edit->start;
}

bool is_beyond_end(const Placing *placing, int64_t time, AVRational time_base)
{
    return microseconds(time, time_base) >= placing->end;
}

int64_t placed_time(const Placing *placing, int64_t time, AVRational time_base)
{
    if (is_beyond_end(placing, time, time_base))
        time = av_rescale_q(placing->end, AV_TIME_BASE_Q, time_base);
    const int64_t elapsed = av_sat_sub64(time, av_rescale_q(placing->origin, AV_TIME_BASE_Q, time_base));
    if (!edit_changes_speed(placing->edit))
        return elapsed;
    const double tick = av_q2d(time_base), played = edit_played(placing->edit, (double)elapsed * tick) / tick;
    return llround(av_clipd(played, -0x1p62, 0x1p62));
}
