#include "commands/arguments.h"

#include "args/rational.h"
#include "io/formats.h"
#include "io/pixel_format.h"

static const Choice cpu_levels[] = {
    {"auto", MOTIONINTERP_CPU_AUTO},
    {"scalar", MOTIONINTERP_CPU_SCALAR},
    {"avx2", MOTIONINTERP_CPU_AVX2},
    {"avx512", MOTIONINTERP_CPU_AVX512},
    {0},
};

static const Choice backends[] = {
    {"auto", MOTIONINTERP_BACKEND_AUTO},
    {"cpu", MOTIONINTERP_BACKEND_CPU},
    {"cuda", MOTIONINTERP_BACKEND_CUDA},
    {0},
};

static const Choice decoders[] = {
    {"auto", DECODER_AUTO}, {"software", DECODER_SOFTWARE}, {"nvdec", DECODER_NVDEC}, {0}};

static bool parse_size(const char *text, void *target)
{
    InputOptions *input = target;
    const char *at = text;
    int64_t width, height;
    if (!scan_integer(&at, UINT32_MAX, &width) || !scan_times(&at) ||
        !scan_integer(&at, UINT32_MAX, &height) || *at || width == 0 || height == 0)
        return fail_usage("--size takes WIDTHxHEIGHT, such as 1920x1080, not '%s'", text);
    input->width = (uint32_t)width;
    input->height = (uint32_t)height;
    return true;
}

static bool parse_pixel_format(const char *text, void *target)
{
    return pixel_format_parse(text, target) ||
           fail_usage("unknown --pixel-format '%s'; the names are %s", text, pixel_format_names);
}

void arguments_parse(const Usage *usage, unsigned takes, CommonOptions *common, int argc, char **argv)
{
    uint32_t depth = 0;
    const Option input[] = {
        {"size", "WxH", "The size of raw input, which has no header.", .parse = parse_size,
         .target = &common->input},
        {"pixel-format", "NAME",
         "The layout of raw input, by FFmpeg's names: yuv420p, yuv422p10le, gray, ...",
         .parse = parse_pixel_format, .target = &common->input},
        {"depth", "BITS", "Bits a sample of raw input, 8 to 16; above 8, two bytes, the low one first.",
         .integer = &depth, .min = 8, .max = 16},
        {"input-rate", "RATE", "Frames a second of an input that states none, or a wrong one.",
         .parse = parse_rate, .target = &common->input.rate},
        {0},
    };
    const Option output[] = {
        {"overwrite", NULL, "Replace an output file that exists.", 'y', .flag = &common->output.overwrite},
        {"output-format", "NAME",
         "An extension such as y4m, raw or mkv, or an FFmpeg muxer. Default: by the name.",
         .text = &common->output.format},
        {"encoder", "NAME",
         "An FFmpeg encoder such as libx265 or ffv1. Default: visually lossless, mostly H.264 or HEVC.",
         .text = &common->output.encoder},
        {"encoder-options", "KEY=VALUE:...",
         "The encoder's options, such as crf=20:preset=slow, and pix_fmt.",
         .text = &common->output.encoder_options},
        {"start-number", "N",
         "The number of the first image written (default: 1). If only the input is numbered, of the first "
         "one read.",
         .integer = &common->output.start_number, .max = INT32_MAX,
         .given = &common->output.has_start_number},
        {0},
    };
    const Option backend[] = {
        {"backend", NULL, "Where to compute; all give the same bits. Default: CUDA if it works.",
         .integer = &common->context.backend, .choices = backends},
        {"device", "N", "The CUDA device, as 'motioninterp info' lists them. Default: 0.",
         .integer = &common->context.device, .max = 1023},
        {"threads", "N", "CPU threads. Default: one per core.", .integer = &common->context.threads,
         .max = MOTIONINTERP_MAX_THREADS},
        {"cpu-level", NULL, "The highest instruction set to use, if the processor has it. Default: its best.",
         .integer = &common->context.cpu_level, .choices = cpu_levels},
        {0},
    };
    const Option decoding[] = {
        {"decoder", NULL, "What decodes video. Default: with CUDA, NVDEC for H.264 and HEVC; else software.",
         .integer = &common->input.decoder, .choices = decoders},
        {0},
    };
    const OptionGroup groups[] = {
        {"Input", takes & TAKES_INPUT ? input : NULL},
        {"Decoding", takes & TAKES_DECODER ? decoding : NULL},
        {"Output", takes & TAKES_OUTPUT ? output : NULL},
        {"Backend", takes & TAKES_BACKEND ? backend : NULL},
    };
    options_parse(usage, groups, COUNT(groups), argc, argv);
    if (depth)
        common->input.depth = depth;
}

bool arguments_place_start_number(CommonOptions *common, const char *in, const char *out)
{
    if (!common->output.has_start_number || (out && is_sequence_pattern(out)))
        return true;
    common->input.has_start_number = true;
    common->input.start_number = common->output.start_number;
    return (in && is_sequence_pattern(in)) ||
           fail_usage("--start-number is for numbered images, named by a pattern such as frame%%04d.png");
}
