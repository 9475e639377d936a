/* What the plugin's functions have in common. VapourSynth makes one call at a time on a node (fmUnordered),
 * which is what the library asks of a context.
 *
 * A call that returns false or NULL has either failed, and the node holds the message, or asked for source
 * frames. Then VapourSynth repeats the request once they are there. */
#ifndef MOTIONINTERP_VAPOURSYNTH_NODE_H
#define MOTIONINTERP_VAPOURSYNTH_NODE_H

#include <VapourSynth4.h>
#include <motioninterp/motioninterp.h>
#include <stdbool.h>

enum { MOST_CLIPS = 2, MESSAGE_SIZE = 4096 }; /* a message may quote a traceback of Python */

typedef struct Function Function;

/* The first member of each function's own state. */
typedef struct Node {
    const Function *function;
    const VSAPI *vs;
    VSCore *core;
    VSNode *clips[MOST_CLIPS];
    VSVideoInfo source;        /* of the first clip */
    VSVideoInfo output;        /* like `source`, unless the function changes it */
    MotioninterpPicture shape; /* the format and size of the pictures, without samples */
    MotioninterpContext *context;
    char error[MESSAGE_SIZE];
} Node;

typedef struct Request {
    int number;
    VSFrameContext *context;
} Request;

struct Function {
    const char *name;
    const char *clips[MOST_CLIPS]; /* the names of the first arguments */
    const char *arguments;         /* those that follow, in VapourSynth's notation */
    MotioninterpFilterKind kind;   /* whose options are arguments too; 0 for none */
    VSRequestPattern pattern;
    size_t size; /* of the state, which starts zeroed */
    bool (*init)(Node *node, const VSMap *arguments);
    const VSFrame *(*serve)(Node *node, Request request);
    void (*release)(Node *node); /* also after a failed init */
};

extern const Function interpolate_function, interpolate_stream_function, denoise_function,
    deinterlace_function, adm_function;

/* Returns false. */
__attribute__((format(printf, 2, 3))) bool node_fail(Node *node, const char *format, ...);

/* False, with the library's message, if the status is an error. */
bool node_check(Node *node, MotioninterpStatus status);

/* Whether the frames of the first clip from `first` to `last`, as far as it has them, are at hand. */
bool node_has_sources(const Node *node, Request request, int64_t first, int64_t last);

/* A frame of a clip, for the caller to free. */
const VSFrame *node_source(const Node *node, Request request, VSNode *clip, int64_t number);

/* By how many frames requests may overtake each other in an ordinary run. */
int node_request_spread(const Node *node);

#endif
