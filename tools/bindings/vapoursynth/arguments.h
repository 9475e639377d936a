/* From a function's arguments to the library's options. */
#ifndef MOTIONINTERP_VAPOURSYNTH_ARGUMENTS_H
#define MOTIONINTERP_VAPOURSYNTH_ARGUMENTS_H

#include "node.h"

/* It has room for every option of a job, with the longest value that is let through. */
typedef struct Text {
    char text[4096];
} Text;

Text arguments_signature(const Function *function);

bool arguments_has(const Node *node, const VSMap *arguments, const char *name);

int64_t arguments_integer(const Node *node, const VSMap *arguments, const char *name, int64_t otherwise);

/* Appends the job's options that were given, as an option string, and checks them. */
bool arguments_settings(Node *node, const VSMap *arguments, Text *settings);

/* Sets the node's context. */
bool arguments_open_context(Node *node, const VSMap *arguments);

#endif
