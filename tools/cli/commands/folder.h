/* A command's work on several inputs, whose outputs go into one folder under the inputs' names. */
#ifndef CLI_COMMANDS_FOLDER_H
#define CLI_COMMANDS_FOLDER_H

#include "commands/arguments.h"

/* It reports its own failure, and then leaves no output. */
typedef bool (*FileConversion)(void *opaque, const char *in, const char *out);

/* Makes the folder, and goes on after a failure. Outputs that exist are finished ones, and are skipped unless
 * they are to be overwritten. True if all outputs are there. */
bool convert_into_folder(const OperandList *inputs, const char *folder, const OutputOptions *options,
                         FileConversion convert, void *opaque);

#endif
