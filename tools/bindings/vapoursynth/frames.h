/* VapourSynth's frames as pictures, and their properties. */
#ifndef MOTIONINTERP_VAPOURSYNTH_FRAMES_H
#define MOTIONINTERP_VAPOURSYNTH_FRAMES_H

#include "node.h"

#define STARTS_SHOT "_SceneChangePrev"
#define ENDS_SHOT "_SceneChangeNext"

/* Refuses a clip whose format or size the library cannot take, whatever the layout of its planes. */
bool frames_check_clip(Node *node, const VSVideoInfo *clip);

/* Checks the first clip, and sets the node's shape. */
bool frames_find_shape(Node *node);

MotioninterpPicture frame_to_read(const Node *node, const VSFrame *frame);

/* A frame without properties, and the picture by which to fill it. */
VSFrame *frame_create(const Node *node, MotioninterpPicture *picture);

int64_t frame_integer(const Node *node, const VSFrame *frame, const char *key, int64_t otherwise);

bool frame_has_full_range(const Node *node, const VSFrame *frame);

MotioninterpFieldOrder frame_field_order(const Node *node, const VSFrame *frame);

/* For the jobs that would mix the two fields of an interlaced frame. */
bool frame_check_progressive(Node *node, const VSFrame *frame, int64_t number);

/* In seconds, and in lowest terms. */
void frame_set_duration(const Node *node, VSFrame *frame, int64_t num, int64_t den);

void frame_drop_shot_marks(const Node *node, VSFrame *frame);

#endif
