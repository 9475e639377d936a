/* The element in a GstHarness, on the suite's backend, with a bus. */
#ifndef MIP_TESTS_GSTREAMER_RIG_H
#define MIP_TESTS_GSTREAMER_RIG_H

#include <gst/check/gstharness.h>

#include "clips.h"

#define SMALL "video/x-raw,format=I420,width=48,height=32"
#define FILM SMALL ",framerate=24/1"
#define AT(rate) "video/x-raw,framerate=" rate

typedef struct Rig {
    GstHarness *harness;
    GstElement *element;
    GstBus *bus;
    GstVideoInfo info; /* of the input */
} Rig;

/* Starts GStreamer and registers the plugin. */
void rig_init(void);

/* `properties` are written as for gst-launch-1.0. Without `input`, no caps are sent. */
Rig rig_open(const char *properties, const char *input, const char *downstream);

/* Fails if an output, an error or a warning has not been taken. */
void rig_close(Rig *rig);

void rig_set_input(Rig *rig, const char *caps);
void rig_event(Rig *rig, GstEvent *event);
void rig_segment(Rig *rig, double rate, GstClockTime start, GstClockTime stop);
void rig_flush(Rig *rig);
void rig_end(Rig *rig);

void rig_push_buffer(Rig *rig, GstBuffer *buffer);
void rig_push_at(Rig *rig, int number, GstClockTime pts, GstClockTime duration);

/* The clip's frames from `first` to `last`, which may count down. */
void rig_push(Rig *rig, int first, int last);

/* The next output, which must be there. */
GstBuffer *rig_pull(Rig *rig);

void rig_discard_output(Rig *rig);

/* The next outputs are frames `first` to `last` of a grid of num / den a second that starts at `origin`. */
void assert_times(Rig *rig, GstClockTime origin, int first, int last, int num, int den);

/* The next outputs have the pictures of clip_converted(). */
void assert_converted(Rig *rig, int first, int last, const char *settings);

/* The oldest error or warning is of this type, and its text has these words. */
void assert_posted(Rig *rig, GstMessageType type, const char *words);

/* The output's caps are within these. */
void assert_output_caps(Rig *rig, const char *caps);

#endif
