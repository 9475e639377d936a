#include "commands/demosaic_request.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "io/formats.h"

static const Choice patterns[] = {
    {"rggb", MOTIONINTERP_BAYER_RGGB},
    {"grbg", MOTIONINTERP_BAYER_GRBG},
    {"gbrg", MOTIONINTERP_BAYER_GBRG},
    {"bggr", MOTIONINTERP_BAYER_BGGR},
    {0},
};
static const Choice methods[] = {
    {"bilinear", MOTIONINTERP_DEMOSAIC_BILINEAR},
    {"mhc", MOTIONINTERP_DEMOSAIC_MHC},
    {"hq", MOTIONINTERP_DEMOSAIC_HQ},
    {0},
};
static const Choice layouts[] = {
    {"rgb", MOTIONINTERP_FORMAT_RGB},
    {"rgba", MOTIONINTERP_FORMAT_RGBA},
    {"bgra", MOTIONINTERP_FORMAT_BGRA},
    {"planar", MOTIONINTERP_FORMAT_RGB_PLANAR},
    {0},
};
static const Choice packings[] = {
    {"low", MOTIONINTERP_PACKING_LOW_BITS},
    {"high", MOTIONINTERP_PACKING_HIGH_BITS},
    {"mipi", MOTIONINTERP_PACKING_MIPI},
    {0},
};
static const Choice curves[] = {
    {"linear", MOTIONINTERP_CURVE_LINEAR},
    {"srgb", MOTIONINTERP_CURVE_SRGB},
    {0},
};

/* Exactly `count` numbers. They may stand in brackets and rows, as in a camera's tuning file. */
static bool scan_numbers(const char *text, float *numbers, size_t count)
{
    static const char between[] = ",;[]() \t\r\n";
    for (size_t i = 0; i < count; i++) {
        text += strspn(text, between);
        char *end;
        numbers[i] = strtof(text, &end);
        if (end == text || !isfinite(numbers[i]) || !strchr(between, *end))
            return false;
        text = end;
    }
    return !text[strspn(text, between)];
}

static bool parse_gains(const char *text, void *target)
{
    float *gains = target;
    bool is_valid = scan_numbers(text, gains, 3);
    for (int c = 0; c < 3; c++)
        is_valid &= gains[c] >= 1.0f / MOTIONINTERP_MAX_GAIN && gains[c] <= MOTIONINTERP_MAX_GAIN;
    return is_valid || fail_usage("--gains takes three numbers from 1/%d to %d, such as 2.1,1,1.6, not '%s'",
                                  MOTIONINTERP_MAX_GAIN, MOTIONINTERP_MAX_GAIN, text);
}

static bool parse_matrix(const char *text, void *target)
{
    Sensor *sensor = target;
    sensor->has_matrix = strcasecmp(text, "none") != 0;
    return !sensor->has_matrix || scan_numbers(text, sensor->matrix, COUNT(sensor->matrix)) ||
           fail_usage(
               "--matrix takes nine numbers, row by row, such as 1.6,-0.4,-0.2,-0.3,1.5,-0.2,0,-0.6,1.6, "
               "or none, not '%s'",
               text);
}

static uint32_t layout_by_extension(const char *path)
{
    for (const Choice *layout = layouts; layout->name; layout++) {
        if (strcasecmp(file_extension(path), layout->name) == 0)
            return layout->value;
    }
    return MOTIONINTERP_FORMAT_RGB;
}

DemosaicRequest demosaic_request_read(int argc, char **argv)
{
    DemosaicRequest request = {.options = MOTIONINTERP_DEMOSAIC_OPTIONS()};
    InputOptions *input = &request.common.input;
    uint32_t packing = 0;
    const Option options[] = {
        {"pattern", NULL, "The colours of the top left 2x2 samples, row by row. Default: the input's.",
         .integer = &request.sensor.pattern, .choices = patterns},
        {"method", NULL, "Speed against picture quality. Default: hq.", .integer = &request.options.method,
         .choices = methods},
        {"packing", NULL,
         "Where the --depth bits of a sample lie: low or high in two bytes, or as MIPI's RAW10 and RAW12. "
         "Default: low.",
         .integer = &packing, .choices = packings, .given = &request.gives_packing},
        {"stride", "BYTES", "From a row of raw input to the next. Default: by the length of the file.",
         .integer = &input->stride, .min = 1, .max = INT32_MAX},
        {"swap-bytes", NULL, "The two bytes of each sample are in the wrong order.",
         .flag = &input->swaps_bytes},
        {"black-level", "N", "The sample value of no light. Default: the input's, or 0.",
         .integer = &request.sensor.black_level, .max = UINT16_MAX, .given = &request.gives_black_level},
        {"white-level", "N",
         "The sample value at which the sensor clips. Default: the input's, or its maximum.",
         .integer = &request.sensor.white_level, .min = 1, .max = UINT16_MAX},
        {"gains", "R,G,B", "White balance: a factor for each colour. Default: the input's, or 1,1,1.",
         .parse = parse_gains, .target = request.sensor.gains},
        {"matrix", "NUMBERS",
         "The colour matrix after the white balance: nine numbers, row by row, or none. Default: the "
         "input's.",
         .parse = parse_matrix, .target = &request.sensor, .given = &request.gives_matrix},
        {"curve", NULL,
         "srgb makes linear samples right for a screen. Default: srgb if the input has a matrix, else "
         "linear.",
         .integer = &request.options.curve, .choices = curves, .given = &request.gives_curve},
        {"output-depth", "BITS", "Bits a sample of the output, 8 to 16. Default: the input's; 16 for a DNG.",
         .integer = &request.options.output_depth, .min = 8, .max = 16},
        {"layout", NULL, "The order of samples in raw output. Default: rgb, or what the extension says.",
         .integer = &request.options.output_format, .choices = layouts},
        {0},
    };
    const Usage usage = {
        .synopsis = "demosaic IN OUT [--pattern rggb|grbg|gbrg|bggr] [options]",
        .description = "Makes colour pictures from the raw frames of a Bayer sensor. IN is DNG, SER or\n"
                       "Bayer video, which state their pattern, or it is grey: PGM, mono Y4M, raw frames\n"
                       "or an image. Images may be numbered. OUT is PPM, raw frames, images or a video\n"
                       "file. - is standard input or output.\n",
        .examples = "  motioninterp demosaic shot.dng shot.png\n"
                    "  motioninterp demosaic shot.pgm shot.ppm --pattern rggb\n"
                    "  motioninterp demosaic take.raw take.mp4 --size 1920x1080 --pattern bggr \\\n"
                    "      --depth 10 --packing mipi --black-level 64 --gains 2.1,1,1.6 --curve srgb\n",
        .options = options,
        .operands = {{"IN", &request.in}, {"OUT", &request.out}},
    };
    input->format = MOTIONINTERP_FORMAT_GRAY;
    input->wants_mosaic = true;
    input->turning = TURN_NEVER; /* turning the mosaic would change its pattern */
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_OUTPUT, &request.common, argc, argv);
    if (request.gives_packing)
        input->packing = packing;
    if (!request.options.output_format)
        request.options.output_format = layout_by_extension(request.out);
    return request;
}

Sensor demosaic_request_sensor(const DemosaicRequest *request, Sensor stated)
{
    const Sensor *given = &request->sensor;
    if (given->pattern)
        stated.pattern = given->pattern;
    if (request->gives_black_level)
        stated.black_level = given->black_level;
    if (given->white_level)
        stated.white_level = given->white_level;
    if (given->gains[0] > 0)
        memcpy(stated.gains, given->gains, sizeof stated.gains);
    if (request->gives_matrix) {
        stated.has_matrix = given->has_matrix;
        memcpy(stated.matrix, given->matrix, sizeof stated.matrix);
    }
    return stated;
}
