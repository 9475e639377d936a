#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "commands/commands.h"
#include "console/progress.h"
#include "io/files.h"

typedef struct Command {
    const char *name;
    const char *summary;
    bool (*run)(int argc, char **argv);
} Command;

static const Command commands[] = {
#define COMMAND(name, summary) {#name, summary, command_##name},
#include "commands/table.h"
#undef COMMAND
};

static void print_overview(FILE *to)
{
    (void)fputs("Usage: motioninterp COMMAND [arguments]\n\nCommands:\n", to);
    for (size_t i = 0; i < COUNT(commands); i++)
        (void)fprintf(to, "  %-12s %s\n", commands[i].name, commands[i].summary);
    (void)fputs("\nExample:\n  motioninterp interpolate holiday.mp4 smooth.mp4 --fps 60\n\n"
                "'motioninterp COMMAND --help' describes a command; --version prints the version.\n",
                to);
}

static bool run_command(int argc, char **argv)
{
    Suggestion suggestion = {.typed = argv[0]};
    for (size_t i = 0; i < COUNT(commands); i++) {
        if (strcmp(argv[0], commands[i].name) == 0) {
            report_set_command(commands[i].name);
            return commands[i].run(argc, argv);
        }
        suggestion_consider(&suggestion, commands[i].name);
    }
    if (suggestion.best)
        return fail_usage("unknown command '%s'; did you mean %s?", argv[0], suggestion.best);
    return fail_usage("unknown command '%s'", argv[0]);
}

static bool dispatch(int argc, char **argv)
{
    const bool is_help = strcmp(argv[0], "help") == 0;
    if (is_help && argc > 1)
        return run_command(2, (char *[]){argv[1], "--help", NULL});
    if (is_help || strcmp(argv[0], "--help") == 0 || strcmp(argv[0], "-h") == 0)
        print_overview(stdout);
    else if (strcmp(argv[0], "--version") == 0)
        printf("motioninterp %s\n", motioninterp_version());
    else
        return run_command(argc, argv);
    return true;
}

int main(int argc, char **argv)
{
    if (argc < 2) {
        print_overview(stderr);
        return STATUS_USAGE;
    }
    files_handle_signals();
    bool succeeded = dispatch(argc - 1, argv + 1);
    progress_erase();
    if (succeeded && (fflush(stdout) != 0 || ferror(stdout)))
        succeeded = fail("cannot write standard output: %s", strerror(errno));
    return exit_status(succeeded);
}
