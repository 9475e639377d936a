#include "args/options.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "args/help.h"

enum { MAX_GROUPS = 8, MAX_NAME = 48 };

typedef struct Parser {
    const Usage *usage;
    OptionGroup groups[MAX_GROUPS];
    size_t group_count;
    size_t operand_count;
    char **next, **end;
} Parser;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* Insertions, deletions, substitutions and swaps of neighbours count one each. */
static size_t edit_distance(const char *a, const char *b)
{
    const size_t a_length = strnlen(a, MAX_NAME), b_length = strnlen(b, MAX_NAME);
    size_t cost[MAX_NAME + 1][MAX_NAME + 1];
    for (size_t i = 0; i <= a_length; i++) {
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            cost[i][j] =
                least(least(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + (a[i - 1] != b[j - 1]));
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = least(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_consider(Suggestion *suggestion, const char *candidate)
{
    const size_t length = strlen(suggestion->typed);
    size_t distance = edit_distance(suggestion->typed, candidate);
    if (length >= 3 && strstr(candidate, suggestion->typed))
        distance = least(distance, 1);
    if (distance <= (length + 1) / 3 && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}

static bool store_choice(const Option *option, const char *text)
{
    for (const Choice *choice = option->choices; choice->name; choice++) {
        if (strcasecmp(choice->name, text) == 0) {
            *option->integer = choice->value;
            return true;
        }
    }
    char names[256];
    help_value_name(option, names, sizeof names);
    return fail_usage("--%s takes %s, not '%s'", option->name, names, text);
}

static bool store_integer(const Option *option, const char *text)
{
    const char *at = text;
    int64_t value;
    if (!scan_integer(&at, (int64_t)option->max, &value) || *at || (double)value < option->min)
        return fail_usage("--%s takes a whole number from %.0f to %.0f, not '%s'", option->name, option->min,
                          option->max, text);
    *option->integer = (uint32_t)value;
    return true;
}

static bool is_unit_of_angle(const char *unit)
{
    static const char *const names[] = {"\u00B0", "\u00BA", "deg", "degree", "degrees"};
    for (size_t i = 0; i < COUNT(names); i++) {
        if (strcasecmp(unit, names[i]) == 0)
            return true;
    }
    return false;
}

static bool fail_number(const Option *option, const char *text)
{
    if (option->form == NUMBER_SHARE || option->form == NUMBER_FACTOR)
        return fail_usage("--%s takes a number from %g to %g, or %g%% to %g%%, not '%s'", option->name,
                          option->min, option->max, 100 * option->min, 100 * option->max, text);
    return fail_usage("--%s takes a number from %g to %g, not '%s'", option->name, option->min, option->max,
                      text);
}

static bool store_number(const Option *option, const char *text)
{
    char number[MAX_NUMBER_BYTES], *end;
    if (!number_with_point(text, number))
        return false;
    double value = strtod(number, &end);
    const char *unit = end + strspn(end, " "), sign = number[strspn(number, " ")];
    const bool is_percent =
        strcmp(unit, "%") == 0 && (option->form == NUMBER_SHARE || option->form == NUMBER_FACTOR);
    if (end == number ||
        (*unit && !is_percent && !(option->form == NUMBER_DEGREES && is_unit_of_angle(unit))))
        return fail_number(option, text);
    if (option->form == NUMBER_FACTOR && (sign == '+' || (sign == '-' && is_percent)))
        return fail_usage(
            "--%s is a factor, and '%s' may mean a change; 1 or 100%% changes nothing, so write, "
            "say, 120%% for a fifth more and 80%% for a fifth less",
            option->name, text);
    value /= is_percent ? 100 : 1;
    if (!(value >= option->min && value <= option->max))
        return fail_number(option, text);
    *option->number = value;
    return true;
}

/* `attached` is the text after '=', or NULL. */
static bool apply(Parser *parser, const Option *option, const char *attached)
{
    if (option->given)
        *option->given = true;
    if (option->flag) {
        *option->flag = true;
        return !attached || fail_usage("--%s takes no value", option->name);
    }
    if (!attached && parser->next == parser->end)
        return fail_usage("--%s needs a value", option->name);
    const char *text = attached ? attached : *parser->next++;
    if (option->parse)
        return option->parse(text, option->target);
    if (option->choices)
        return store_choice(option, text);
    if (option->integer)
        return store_integer(option, text);
    if (option->number)
        return store_number(option, text);
    *option->text = text;
    return true;
}

static bool take_operand(Parser *parser, const char *text)
{
    OperandList *list = parser->usage->list;
    if (list) {
        list->texts[list->count++] = text;
        return true;
    }
    if (parser->operand_count == MAX_OPERANDS || !parser->usage->operands[parser->operand_count].text)
        return fail_usage("one argument too many: '%s'", text);
    *parser->usage->operands[parser->operand_count++].text = text;
    return true;
}

static bool take_dashed(Parser *parser, const char *argument)
{
    const bool is_long = argument[1] == '-';
    const char *start = argument + 1 + is_long, *equals = strchr(start, '=');
    char name[MAX_NAME];
    (void)snprintf(name, sizeof name, "%.*s", (int)strcspn(start, "="), start);
    Suggestion suggestion = {.typed = name};
    for (size_t i = 0; i < parser->group_count; i++) {
        for (const Option *option = parser->groups[i].options; option && option->name; option++) {
            if (is_long ? strcmp(name, option->name) == 0 : name[0] && name[0] == option->letter && !name[1])
                return apply(parser, option, equals ? equals + 1 : NULL);
            suggestion_consider(&suggestion, option->name);
        }
    }
    /* No option has a dot in its name, so this is a file that happens to start with a dash. */
    if (strchr(name, '.') || access(argument, F_OK) == 0)
        return take_operand(parser, argument);
    if (suggestion.best)
        return fail_usage("unknown option '%s'; did you mean --%s?", argument, suggestion.best);
    return fail_usage("unknown option '%s'", argument);
}

static bool take_all(Parser *parser, const bool *help)
{
    bool only_operands = false;
    while (parser->next < parser->end && !*help) {
        const char *argument = *parser->next++;
        const bool is_operand = only_operands || argument[0] != '-' || !argument[1];
        if (!is_operand && strcmp(argument, "--") == 0)
            only_operands = true;
        else if (!(is_operand ? take_operand(parser, argument) : take_dashed(parser, argument)))
            return false;
    }
    const size_t missing = parser->operand_count;
    if (*help || missing == MAX_OPERANDS || !parser->usage->operands[missing].text ||
        parser->usage->operands[missing].optional)
        return true;
    return fail_usage("%s is missing: motioninterp %s", parser->usage->operands[missing].name,
                      parser->usage->synopsis);
}

void options_parse(const Usage *usage, const OptionGroup *shared, size_t shared_count, int argc, char **argv)
{
    bool help = false, quiet = false;
    const Option general[] = {
        {"quiet", NULL, "Print nothing but results, warnings and errors.", 'q', .flag = &quiet},
        {"help", NULL, "Show this help.", 'h', .flag = &help},
        {0},
    };
    Parser parser = {usage, {{"Options", usage->options}}, 1, .next = argv + 1, .end = argv + argc};
    for (size_t i = 0; i < least(shared_count, MAX_GROUPS - 2); i++)
        parser.groups[parser.group_count++] = shared[i];
    parser.groups[parser.group_count++] = (OptionGroup){"General", general};

    if (!take_all(&parser, &help))
        exit(STATUS_USAGE);
    if (help) {
        help_print(usage, parser.groups, parser.group_count);
        exit(STATUS_DONE);
    }
    report_set_quiet(quiet);
}
