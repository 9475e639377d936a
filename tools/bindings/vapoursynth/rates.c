#include "rates.h"

#include <VSHelper4.h>
#include <inttypes.h>
#include <limits.h>

#include "arguments.h"

__extension__ typedef __int128 Wide;

static bool narrow(Node *node, const char *what, int64_t num, int64_t den, MotioninterpRational *rate)
{
    if (num <= 0 || den <= 0)
        return node_fail(node, "%s is %" PRId64 "/%" PRId64 "; both numbers must be positive", what, num,
                         den);
    vsh_reduceRational(&num, &den);
    *rate = (MotioninterpRational){(int32_t)num, (int32_t)den};
    return (num <= INT32_MAX && den <= INT32_MAX) ||
           node_fail(node, "%s is %" PRId64 "/%" PRId64 "; round it to a fraction of numbers up to %d", what,
                     num, den, INT32_MAX);
}

bool rate_of_source(Node *node, MotioninterpRational *rate)
{
    *rate = (MotioninterpRational){0, 0};
    return !node->source.fpsNum ||
           narrow(node, "the clip's rate", node->source.fpsNum, node->source.fpsDen, rate);
}

bool rate_from_text(Node *node, const VSMap *arguments, const char *name, MotioninterpRational *rate)
{
    MotioninterpMessage error;
    return !arguments_has(node, arguments, name) ||
           motioninterp_rate_parse(node->vs->mapGetData(arguments, name, 0, NULL), rate, &error) ==
               MOTIONINTERP_OK ||
           node_fail(node, "%s: %s", name, error.text);
}

static bool multiply(Node *node, MotioninterpRational input, MotioninterpRational factor,
                     MotioninterpRational *output)
{
    if (!input.num)
        return node_fail(node, "the clip has no rate to multiply; give fps_num");
    return narrow(node, "the new rate", (int64_t)input.num * factor.num, (int64_t)input.den * factor.den,
                  output);
}

bool rate_from_arguments(Node *node, const VSMap *arguments, MotioninterpRational input,
                         MotioninterpRational *output)
{
    static const struct {
        const char *num, *den, *both;
        bool is_factor, zero_doubles;
    } spellings[] = {
        {"fps_num", "fps_den", "fps_num/fps_den"},
        {"num", "den", "num/den", .zero_doubles = true},
        {"factor_num", "factor_den", "factor_num/factor_den", .is_factor = true},
    };
    const char *given = arguments_has(node, arguments, "fps") ? "fps" : NULL;
    bool is_factor = !given;
    *output = (MotioninterpRational){2, 1};
    for (size_t i = 0; i < sizeof spellings / sizeof *spellings; i++) {
        if (!arguments_has(node, arguments, spellings[i].num)) {
            if (arguments_has(node, arguments, spellings[i].den))
                return node_fail(node, "%s needs %s too", spellings[i].den, spellings[i].num);
            continue;
        }
        if (given)
            return node_fail(node, "%s and %s both set the rate; give one of them", given, spellings[i].num);
        given = spellings[i].num;
        const int64_t num = arguments_integer(node, arguments, spellings[i].num, 0),
                      den = arguments_integer(node, arguments, spellings[i].den, 1);
        if (spellings[i].zero_doubles && (num == 0 || den == 0))
            continue;
        is_factor = spellings[i].is_factor;
        if (!narrow(node, spellings[i].both, num, den, output))
            return false;
    }
    return is_factor ? multiply(node, input, *output, output)
                     : rate_from_text(node, arguments, "fps", output);
}

bool rate_set_output(Node *node, MotioninterpRational input, MotioninterpRational output)
{
    const Wide divisor = (Wide)input.num * output.den;
    const Wide length = ((Wide)node->source.numFrames * input.den * output.num + divisor - 1) / divisor;
    if (length > INT_MAX)
        return node_fail(node,
                         "at %d/%d frames a second the clip would have more than %d frames; trim it first",
                         output.num, output.den, INT_MAX);
    node->output.numFrames = (int)length;
    node->output.fpsNum = output.num;
    node->output.fpsDen = output.den;
    return true;
}
