/* The table-driven parser of a command's arguments, which also prints its --help. */
#ifndef CLI_ARGS_OPTIONS_H
#define CLI_ARGS_OPTIONS_H

#include "args/scan.h"
#include "console/report.h"

typedef struct Choice {
    const char *name; /* NULL ends the list */
    uint32_t value;
} Choice;

/* What may follow a number. */
typedef enum NumberForm {
    NUMBER_PLAIN,
    NUMBER_SHARE,   /* a percent sign */
    NUMBER_FACTOR,  /* likewise, but +20% could mean a change, and is refused */
    NUMBER_DEGREES, /* their sign or their name */
} NumberForm;

/* Give exactly one of the targets; it keeps its value if the option is absent. A value follows its option as
 * the next argument or after '='. */
typedef struct Option {
    const char *name;  /* without the dashes; NULL ends the table */
    const char *value; /* what the help calls the value, such as "N"; NULL for a flag or a choice */
    const char *help;  /* one sentence with the default; it is wrapped for you */
    char letter;       /* the short form of a flag, if any */
    NumberForm form;   /* of a `number` */

    bool *flag;
    const char **text;
    uint32_t *integer; /* within min..max, or the value of one of `choices` */
    double *number;    /* within min..max */
    /* For anything else. It reports with fail_usage() and returns false. */
    bool (*parse)(const char *text, void *target);

    void *target; /* passed to `parse` */
    double min, max;
    const Choice *choices;
    bool *given; /* optional: set when the option appears */
} Option;

enum { MAX_OPERANDS = 2 };

typedef struct OperandList {
    const char **texts; /* with room for all arguments */
    size_t count;
} OperandList;

typedef struct Usage {
    const char *synopsis;    /* what follows "motioninterp " */
    const char *description; /* printed as it is: lines of at most 80 columns, each ended by '\n' */
    const char *examples;    /* likewise, indented by two spaces */
    const Option *options;   /* may be NULL */
    struct {
        const char *name; /* such as "IN" */
        const char **text;
        bool optional;
    } operands[MAX_OPERANDS];
    OperandList *list; /* if not NULL, it takes any number of operands in their place */
} Usage;

typedef struct OptionGroup {
    const char *title;
    const Option *options;
} OptionGroup;

/* Commands call arguments_parse(). This exits after --help and after wrong usage. */
void options_parse(const Usage *usage, const OptionGroup *shared, size_t shared_count, int argc, char **argv);

/* Keeps the best guess at what was meant by `typed`. Start it with only `typed` set. */
typedef struct Suggestion {
    const char *typed;
    const char *best; /* NULL if nothing came near */
    size_t distance;
} Suggestion;
void suggestion_consider(Suggestion *suggestion, const char *candidate);

#endif
