/* The element's properties: the options that the library lists for its interpolator, and where it runs. */
#ifndef MIP_GSTREAMER_SETTINGS_H
#define MIP_GSTREAMER_SETTINGS_H

#include <gst/gst.h>
#include <motioninterp/motioninterp.h>
#include <stdbool.h>

typedef struct Settings {
    GArray *values;            /* a GValue for each property, from id 1 on */
    MotioninterpRational rate; /* the last valid value of fps; {0, 0} leaves the rate to downstream */
} Settings;

/* The settings as the library takes them. */
typedef struct Request {
    MotioninterpContextOptions context;
    gchar *text; /* the caller frees it */
    bool has_shutter;
} Request;

void settings_install(GObjectClass *object_class);

void settings_init(Settings *settings);
void settings_clear(Settings *settings);

void settings_get(const Settings *settings, guint id, GValue *value);

/* False if the property had that value already. */
bool settings_set(Settings *settings, guint id, const GValue *value);

/* False, with the cause in `error` and nothing to free, if the library refuses a value. */
bool settings_request(const Settings *settings, Request *request, MotioninterpMessage *error);

#endif
