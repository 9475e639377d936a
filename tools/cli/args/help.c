#include "args/help.h"

#include <stdio.h>
#include <string.h>

enum { HELP_COLUMN = 26, LINE_WIDTH = 80 };

void help_value_name(const Option *option, char *text, size_t size)
{
    (void)snprintf(text, size, "%s", option->value && !option->choices ? option->value : "");
    for (const Choice *choice = option->choices; choice && choice->name; choice++) {
        const size_t used = strlen(text);
        (void)snprintf(text + used, size - used, "%s%s", used ? "|" : "", choice->name);
    }
}

static void print_wrapped(const char *text, int column)
{
    for (bool first = true; *text; first = false) {
        const int length = (int)strcspn(text, " ");
        if (first ? column + 2 > HELP_COLUMN : column + 1 + length > LINE_WIDTH) {
            putchar('\n');
            column = 0;
        }
        column += printf("%*s%.*s", column < HELP_COLUMN ? HELP_COLUMN - column : 1, "", length, text);
        text += length + strspn(text + length, " ");
    }
    putchar('\n');
}

static void print_option(const Option *option)
{
    char value[256];
    help_value_name(option, value, sizeof value);
    int column = printf("  ");
    if (option->letter)
        column += printf("-%c, ", option->letter);
    column += printf("--%s%s%s", option->name, value[0] ? " " : "", value);
    print_wrapped(option->help, column);
}

void help_print(const Usage *usage, const OptionGroup *groups, size_t group_count)
{
    printf("Usage: motioninterp %s\n\n%s", usage->synopsis, usage->description);
    for (size_t i = 0; i < group_count; i++) {
        if (groups[i].options)
            printf("\n%s:\n", groups[i].title);
        for (const Option *option = groups[i].options; option && option->name; option++)
            print_option(option);
    }
    if (usage->examples)
        printf("\nExamples:\n%s", usage->examples);
}
