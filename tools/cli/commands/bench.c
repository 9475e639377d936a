#include <inttypes.h>
#include <stdio.h>

#include "bench/session.h"
#include "commands/commands.h"
#include "console/json.h"
#include "console/text.h"

static bool (*const jobs[])(Bench *bench) = {
#define BENCH_JOB(name) bench_##name,
#include "bench/table.h"
#undef BENCH_JOB
};

static const char *source_name(const Bench *bench)
{
    return bench->clip ? video_reader_name(bench->clip) : "a generated scene";
}

static void print_results(const Bench *bench, const char *key, bool rates)
{
    printf(",\n  \"%s\": {", key);
    const char *separator = "";
    for (const BenchResult *result = bench->results; result < bench->results + bench->result_count;
         result++) {
        if ((result->per_second > 0) != rates)
            continue;
        printf("%s\n    \"%s\": ", separator, result->name);
        json_number(rates ? result->per_second : (double)result->bytes, rates ? 6 : 17);
        separator = ",";
    }
    printf("%s}", *separator ? "\n  " : "");
}

static void print_json(const Bench *bench)
{
    printf("{\n  \"version\": \"%s\",\n  \"backend\": \"%s\",\n  \"device\": ", motioninterp_version(),
           context_backend_name(bench->context));
    json_string(context_describe(bench->context).name);
    printf(",\n  \"source\": ");
    json_string(source_name(bench));
    print_results(bench, "per_second", true);
    print_results(bench, "device_bytes", false);
    printf("\n}\n");
}

static bool run_jobs(Bench *bench)
{
    if (!bench->json && !bench->only_list) {
        printf("%s, on ", context_describe(bench->context).name);
        text_print(stdout, source_name(bench));
        printf("; the median of %u runs\n\n", bench->runs);
    }
    for (size_t i = 0; i < COUNT(jobs); i++) {
        if (!jobs[i](bench))
            return false;
    }
    if (!bench->wanted)
        return fail_usage("no case matches '%s'; --list shows the names", bench->filter);
    if (bench->json && !bench->only_list)
        print_json(bench);
    return true;
}

bool command_bench(int argc, char **argv)
{
    Bench bench = {.runs = 5, .run_seconds = 0.05};
    const char *clip = NULL;
    const Option options[] = {
        {"filter", "TEXT,...",
         "Only the cases whose name contains one of these, or matches it if it has wildcards.",
         .text = &bench.filter},
        {"list", NULL, "Print the names of the cases and time nothing.", .flag = &bench.only_list},
        {"runs", "N", "Timed runs of each case. Default: 5.", .integer = &bench.runs, .min = 1,
         .max = BENCH_MAX_RUNS},
        {"seconds", "S", "The least length of a run. Default: 0.05.", .number = &bench.run_seconds,
         .min = 0.001, .max = 600},
        {"json", NULL, "Print an object whose per_second maps names to rates.", .flag = &bench.json},
        {0},
    };
    const Usage usage = {
        .synopsis = "bench [CLIP] [options]",
        .description = "Times every job of the library on the first frames of CLIP, scaled as needed, or\n"
                       "on a generated scene. On CUDA the pictures are in device memory, unless the\n"
                       "name of the case says otherwise.\n",
        .examples = "  motioninterp bench\n"
                    "  motioninterp bench street.mp4 --filter balanced,adm --json\n"
                    "  motioninterp bench --backend cpu --threads 1 --filter '*/fast/*'\n",
        .options = options,
        .operands = {{"CLIP", &clip, .optional = true}},
    };
    CommonOptions common = {0};
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT, &common, argc, argv);
    if (clip && !(bench.clip = video_reader_open(clip, &common.input)))
        return false;
    bench.context = context_open(&common.context);
    const bool measured = bench.context && run_jobs(&bench);
    bench_free_frames(&bench);
    motioninterp_context_destroy(bench.context);
    video_reader_close(bench.clip);
    return measured;
}
