/* The commands. Each gets its own name as argv[0], starts with arguments_parse(), and returns whether it
 * succeeded. main() turns that into the exit status, and checks that standard output was written. */
#ifndef CLI_COMMANDS_H
#define CLI_COMMANDS_H

#include "commands/arguments.h"
#include "io/backend.h"

#define COMMAND(name, summary) bool command_##name(int argc, char **argv);
#include "commands/table.h"
#undef COMMAND

#endif
