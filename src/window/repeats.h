/* Which of a window's latest sources are repeats: of the whole picture, or of a drawn figure. */
#ifndef MIP_WINDOW_REPEATS_H
#define MIP_WINDOW_REPEATS_H

#include "window/window.h"

/* How many frames must follow a source before it can be kept or dropped, at most. */
int mip_repeats_delay(MipRepeatSettings settings);

/* How many frames before it can bear on that, and on its time. */
int mip_repeats_lookback(MipRepeatSettings settings);

/* Sets `is_repeat` in the sources that the newest one shows to be repeats. */
void mip_mark_repeats(MipWindow *window);

/* The same for the end of the stream, if the window follows the cadence. */
void mip_mark_last_repeats(MipWindow *window);

#endif
