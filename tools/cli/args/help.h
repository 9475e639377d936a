/* Lays out a command's --help. */
#ifndef CLI_ARGS_HELP_H
#define CLI_ARGS_HELP_H

#include "args/options.h"

void help_print(const Usage *usage, const OptionGroup *groups, size_t group_count);

/* What the option takes, such as "N" or "auto|cpu|cuda"; empty for a flag. */
void help_value_name(const Option *option, char *text, size_t size);

#endif
