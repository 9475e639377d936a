/**
 * The version of these headers. motioninterp_version() gives that of the loaded library.
 *
 * Release 1.0 has none of these macros. To build with it too, ask `#ifdef MOTIONINTERP_VERSION_MAJOR` first.
 */
#ifndef MOTIONINTERP_VERSION_H
#define MOTIONINTERP_VERSION_H

/* The build reads the project's version from these three lines. */
#define MOTIONINTERP_VERSION_MAJOR 1
#define MOTIONINTERP_VERSION_MINOR 1
#define MOTIONINTERP_VERSION_PATCH 0

/** Whether the headers are of this version or a later one. Also for `#if`. */
#define MOTIONINTERP_VERSION_AT_LEAST(major, minor, patch)                          \
    (MOTIONINTERP_VERSION_MAJOR != (major)   ? MOTIONINTERP_VERSION_MAJOR > (major) \
     : MOTIONINTERP_VERSION_MINOR != (minor) ? MOTIONINTERP_VERSION_MINOR > (minor) \
                                             : MOTIONINTERP_VERSION_PATCH >= (patch))

/** "MAJOR.MINOR.PATCH", as a string literal. */
#define MOTIONINTERP_VERSION_STRING \
    MOTIONINTERP_EXPAND_(MOTIONINTERP_VERSION_MAJOR, MOTIONINTERP_VERSION_MINOR, MOTIONINTERP_VERSION_PATCH)

/* Names that end in an underscore are not part of the API. */
#define MOTIONINTERP_EXPAND_(major, minor, patch) MOTIONINTERP_JOIN_(major, minor, patch)
#define MOTIONINTERP_JOIN_(major, minor, patch) #major "." #minor "." #patch

#endif
