/**
 * What all parts of the API share: version, status codes, messages, and the rules for structs.
 *
 * Structs that begin with `struct_size` can grow. Zero the struct, set `struct_size` to its sizeof, and
 * fill in what you need: zero always means the default. In C, the macro beside each struct does the
 * first two; in C++ write `MotioninterpPicture picture{}; picture.struct_size = sizeof picture;`.
 * The library never touches bytes beyond `struct_size`, and refuses non-zero input bytes that it does
 * not know. Fields that hold an enum are `uint32_t`, so that their size does not depend on the compiler.
 * A later release may add values to an enum, also to one that the library fills in.
 *
 * No function aborts, exits or prints. A null handle is MOTIONINTERP_ERR_ARGUMENT, except in the
 * destroy functions, which accept it.
 */
#ifndef MOTIONINTERP_BASE_H
#define MOTIONINTERP_BASE_H

#include <motioninterp/version.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__)
#define MOTIONINTERP_API __attribute__((visibility("default")))
#else
#define MOTIONINTERP_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

/** What a call did. Errors are negative, and each comes with a message that names the cause. */
typedef enum MotioninterpStatus {
    MOTIONINTERP_OK = 0,
    /** Nothing was done yet: serve the other end of the queue, then call again. */
    MOTIONINTERP_AGAIN = 1,
    /** The stream is over: everything has been delivered. */
    MOTIONINTERP_END = 2,
    /** A value is missing, out of range or contradicts another. Nothing was changed. */
    MOTIONINTERP_ERR_ARGUMENT = -1,
    /** Host or device memory, or another system resource, ran out. The context stays usable. */
    MOTIONINTERP_ERR_MEMORY = -2,
    /** CUDA was asked for and cannot be used: no driver, an old one, no device or no code for it. */
    MOTIONINTERP_ERR_UNAVAILABLE = -3,
    /** CUDA failed. Every later call on the context returns this too; destroying still frees. */
    MOTIONINTERP_ERR_DEVICE = -4,
    /** The call is not allowed at this point, such as a push after a flush. Nothing was changed. */
    MOTIONINTERP_ERR_STATE = -5,
    /** A timestamp is not later than the one before it. The stream stays usable. */
    MOTIONINTERP_ERR_TIMESTAMP = -6,
    /** A picture's size, format or depth is not the one the job was created for. Nothing was changed. */
    MOTIONINTERP_ERR_FORMAT = -7,
} MotioninterpStatus;

/** Receives the cause of a failure from the functions that have no context. Its size is fixed. */
typedef struct MotioninterpMessage {
    char text[512]; /**< One line of English, terminated by a zero. */
} MotioninterpMessage;

/** The fraction num / den. {0, 0} means "not given"; otherwise both are positive. */
typedef struct MotioninterpRational {
    int32_t num;
    int32_t den;
} MotioninterpRational;

/** The version of the loaded library, as "MAJOR.MINOR.PATCH". A static string; any thread. */
MOTIONINTERP_API const char *motioninterp_version(void);

/** A few words for a status code, also for an unknown one. A static string; any thread. */
MOTIONINTERP_API const char *motioninterp_status_name(MotioninterpStatus status);

#ifdef __cplusplus
}
#endif

#endif
