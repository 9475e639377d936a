#include <errno.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "commands/commands.h"
#include "commands/vectors_reach.h"
#include "console/progress.h"
#include "image/convert.h"
#include "image/samples.h"
#include "pipeline/overlap.h"

typedef struct Totals {
    int64_t frames;
    double blocks, length, distortion;
} Totals;

typedef struct Searching {
    const char *input, *drawing;
    bool csv, uses_pyramid;
    CommonOptions common;
    MotioninterpSearchRequest request;

    VideoReader *reader;
    VideoWriter *writer;
    ReadAhead *ahead;
    WriteBehind *behind;
    Backend backend;
    MotioninterpSearch *search;
    MotioninterpPicture converted[2]; /* 8-bit luma of even and odd frames, if the clip has none */
    VideoInfo luma;                   /* of those */
    VectorField field;
    Pyramid pyramid;
    ReachCheck reach;
    Totals totals;
    bool input_failed;
} Searching;

static const Choice block_sizes[] = {{"16", 16}, {"8", 8}, {"4", 4}, {0}};
static const Choice precisions[] = {{"quarter", MOTIONINTERP_SEARCH_QUARTER_PIXEL},
                                    {"half", MOTIONINTERP_SEARCH_HALF_PIXEL},
                                    {"whole", MOTIONINTERP_SEARCH_WHOLE_PIXEL},
                                    {0}};
static const Choice metrics[] = {{"sad", MOTIONINTERP_SEARCH_SAD},
                                 {"haar", MOTIONINTERP_SEARCH_HAAR},
                                 {"hadamard", MOTIONINTERP_SEARCH_HADAMARD},
                                 {0}};
static const Choice penalties[] = {{"none", MOTIONINTERP_SEARCH_PENALTY_NONE},
                                   {"low", MOTIONINTERP_SEARCH_PENALTY_LOW},
                                   {"normal", MOTIONINTERP_SEARCH_PENALTY_NORMAL},
                                   {"high", MOTIONINTERP_SEARCH_PENALTY_HIGH},
                                   {0}};

static bool parse_range(const char *text, void *target)
{
    MotioninterpSearchRequest *request = target;
    const char *rest = text;
    int64_t across = 0;
    bool valid = scan_integer(&rest, MOTIONINTERP_SEARCH_MAX_RANGE, &across);
    int64_t down = across;
    if (valid && scan_times(&rest))
        valid = scan_integer(&rest, MOTIONINTERP_SEARCH_MAX_RANGE, &down);
    if (!valid || *rest)
        return fail_usage("--range takes pixels from 0 to %d, such as 16 or 16x12, not '%s'",
                          MOTIONINTERP_SEARCH_MAX_RANGE, text);
    request->range_x = across ? (uint32_t)across : MOTIONINTERP_SEARCH_ZERO;
    request->range_y = down ? (uint32_t)down : MOTIONINTERP_SEARCH_ZERO;
    return true;
}

static bool parse(Searching *searching, int argc, char **argv)
{
    MotioninterpSearchRequest *request = &searching->request;
    *request =
        (MotioninterpSearchRequest)MOTIONINTERP_SEARCH_REQUEST(.block_size = 16, .range_x = 16, .range_y = 16,
                                                               .layout = MOTIONINTERP_SEARCH_RASTER);
    const Option options[] = {
        {"csv", NULL,
         "Print frame,x,y,vx,vy,distortion for every block: the frame counted from 0, the block's corner in "
         "pixels, and its vector in quarter pixels.",
         .flag = &searching->csv},
        {"draw", "OUT", "Write the clip with its vectors drawn on it.", .text = &searching->drawing},
        {"block", NULL, "The side of a block in pixels. Default: 16.", .integer = &request->block_size,
         .choices = block_sizes},
        {"range", "N[xM]", "Pixels to search each way, across and down, 0 to 32. Default: 16.",
         .parse = parse_range, .target = request},
        {"pyramid", NULL,
         "Also search around the vectors of a coarse-to-fine search, to follow motion beyond the range.",
         .flag = &searching->uses_pyramid},
        {"precision", NULL, "The finest step of a vector, in pixels. Default: quarter.",
         .integer = &request->precision, .choices = precisions},
        {"metric", NULL, "How distortion is measured. Default: sad.", .integer = &request->metric,
         .choices = metrics},
        {"penalty", NULL, "A charge on long vectors, which calms flat areas. Default: none.",
         .integer = &request->penalty, .choices = penalties},
        {0},
    };
    const Usage usage = {
        .synopsis = "vectors IN [--csv] [--draw OUT] [options]",
        .description = "Finds each block of each frame in the frame before it, by exhaustive search of\n"
                       "luma at 8 bits. A vector points to where the block was, so the first frame has\n"
                       "none. Without --csv and --draw, a summary is printed.\n",
        .examples = "  motioninterp vectors in.y4m --csv > vectors.csv\n"
                    "  motioninterp vectors fast-pan.mp4 --pyramid --range 4 --csv > vectors.csv\n"
                    "  motioninterp vectors in.y4m --block 8 --penalty normal --draw vectors.y4m\n",
        .options = options,
        .operands = {{"IN", &searching->input}},
    };
    arguments_parse(&usage, TAKES_BACKEND | TAKES_INPUT | TAKES_DECODER | TAKES_OUTPUT, &searching->common,
                    argc, argv);
    if (searching->csv && searching->drawing && strcmp(searching->drawing, "-") == 0)
        return fail_usage("--csv and --draw - cannot share standard output");
    return arguments_place_start_number(&searching->common, searching->input, searching->drawing);
}

static bool open_files(Searching *searching)
{
    searching->backend.options = searching->common.context;
    searching->common.input.backend = &searching->backend;
    searching->reader = video_reader_open(searching->input, &searching->common.input);
    if (!searching->reader || !searching->drawing)
        return searching->reader != NULL;
    searching->writer = video_writer_open(searching->drawing, video_reader_info(searching->reader),
                                          &searching->common.output, searching->reader);
    return searching->writer != NULL;
}

static bool create_field(Searching *searching, const VideoInfo *info)
{
    MotioninterpSearchGrid grid = MOTIONINTERP_SEARCH_GRID();
    if (!library_ok(searching->backend.context,
                    motioninterp_search_grid(searching->search, &searching->request, &grid)))
        return false;
    const int size = (int)searching->request.block_size;
    VectorField *field = &searching->field;
    *field = (VectorField){size, ((int)info->width + size - 1) / size, ((int)info->height + size - 1) / size,
                           (int)grid.block_columns};
    searching->request.vectors = field->vectors = allocate(grid.blocks, sizeof *field->vectors);
    if (field->vectors)
        searching->request.distortions = field->distortions =
            allocate(grid.blocks, sizeof *field->distortions);
    return field->distortions != NULL;
}

static bool create_converted(Searching *searching, const VideoInfo *info)
{
    if (info->depth == 8 && !format_is_rgb(info->format))
        return true;
    searching->luma = video_converted(info, MOTIONINTERP_FORMAT_GRAY, 8);
    searching->converted[0] = searching->converted[1] = video_picture(&searching->luma);
    return picture_create(&searching->converted[0]) && picture_create(&searching->converted[1]);
}

static bool start(Searching *searching)
{
    const VideoInfo *info = video_reader_info(searching->reader);
    const MotioninterpSearchOptions options =
        MOTIONINTERP_SEARCH_OPTIONS(.width = info->width, .height = info->height);
    MotioninterpContext *context = backend_start(&searching->backend);
    if (!context || !library_ok(context, motioninterp_search_create(context, &options, &searching->search)) ||
        !create_field(searching, info) || !create_converted(searching, info))
        return false;
    if (searching->writer &&
        !(searching->behind = write_behind_start(context, searching->writer, info, ACCESS_BY_HOST)))
        return false;
    searching->reach = (ReachCheck){context, searching->search, &searching->pyramid};
    searching->ahead = read_ahead_start(context, searching->reader, 2,
                                        searching->converted[0].data[0] ? ACCESS_BY_HOST : ACCESS_BY_LIBRARY);
    progress_start(info->frames);
    return searching->ahead != NULL;
}

static void add_to_totals(Totals *totals, const VectorField *field)
{
    for (int row = 0; row < field->rows; row++) {
        for (int i = row * field->stride; i < row * field->stride + field->columns; i++) {
            totals->length += hypot(field->vectors[i].x, field->vectors[i].y) / 4;
            totals->distortion += field->distortions[i];
        }
    }
    totals->blocks += (double)field->rows * field->columns;
}

static bool find_vectors(Searching *searching)
{
    MotioninterpContext *context = searching->backend.context;
    MotioninterpSearchRequest *request = &searching->request;
    if (searching->uses_pyramid && !pyramid_predict(&searching->pyramid, context, request))
        return false;
    return library_ok(context, motioninterp_search_run(searching->search, request)) &&
           (searching->uses_pyramid ||
            reach_check(&searching->reach, request, &searching->field, searching->totals.frames));
}

/* Makes `frame` the source, and the source so far the reference. */
static bool search_frame(Searching *searching, const MotioninterpPicture *frame)
{
    const int64_t number = searching->totals.frames;
    const MotioninterpPicture *converted = &searching->converted[number % 2];
    if (converted->data[0] &&
        !picture_convert(converted, &searching->luma, frame, video_reader_info(searching->reader)))
        return false;
    searching->request.reference = searching->request.source;
    searching->request.source = converted->data[0] ? converted : frame;
    if (number == 0)
        return true;
    if (!find_vectors(searching))
        return false;
    if (searching->csv)
        field_print(&searching->field, number);
    else if (!searching->drawing)
        add_to_totals(&searching->totals, &searching->field);
    return true;
}

static bool draw_frame(Searching *searching, const MotioninterpPicture *frame)
{
    MotioninterpContext *context = searching->backend.context;
    const MotioninterpPicture *canvas = write_behind_picture(searching->behind);
    if (!canvas || !library_ok(context, motioninterp_picture_copy(context, canvas, frame)) ||
        !library_ok(context, motioninterp_picture_wait(context, canvas)))
        return false;
    if (searching->totals.frames > 0)
        field_draw(&searching->field, canvas, video_reader_info(searching->reader));
    return write_behind_submit(searching->behind, NULL) && write_behind_flush(searching->behind);
}

/* True if what was written is worth keeping. */
static bool search_clip(Searching *searching)
{
    if (searching->csv)
        (void)puts("frame,x,y,vx,vy,distortion");
    ReadResult result;
    const MotioninterpPicture *frame;
    while ((result = read_ahead_next(searching->ahead, &frame, NULL)) == READ_FRAME) {
        if (!search_frame(searching, frame) || (searching->behind && !draw_frame(searching, frame)))
            return false;
        progress_update(++searching->totals.frames);
        if (searching->csv && (fflush(stdout) != 0 || ferror(stdout)))
            return fail("cannot write standard output: %s", strerror(errno));
    }
    searching->input_failed = result == READ_FAILED;
    if (result == READ_END && searching->totals.frames == 0)
        return fail("%s has no frames", video_reader_name(searching->reader));
    if (result == READ_END && searching->totals.frames == 1)
        warning("%s has one frame, and vectors need two", video_reader_name(searching->reader));
    return searching->totals.frames > 0;
}

static void print_summary(const Totals *totals, int block_size)
{
    if (totals->blocks == 0)
        return;
    (void)printf("frames           %" PRId64 "\n"
                 "vectors          %.0f\n"
                 "mean length      %.2f pixels\n"
                 "mean distortion  %.2f a pixel\n",
                 totals->frames, totals->blocks, totals->length / totals->blocks,
                 totals->distortion / (totals->blocks * block_size * block_size));
}

bool command_vectors(int argc, char **argv)
{
    Searching searching = {0};
    bool succeeded = parse(&searching, argc, argv) && open_files(&searching) && start(&searching) &&
                     search_clip(&searching);
    progress_erase();
    print_summary(&searching.totals, searching.field.block_size);
    read_ahead_stop(searching.ahead);
    if (searching.behind)
        succeeded = write_behind_stop(searching.behind) && succeeded;
    if (searching.writer)
        succeeded = video_writer_close(searching.writer, succeeded);
    video_reader_close(searching.reader);
    for (int i = 0; i < 2; i++)
        picture_destroy(&searching.converted[i]);
    free(searching.field.vectors);
    free(searching.field.distortions);
    pyramid_free(&searching.pyramid);
    motioninterp_search_destroy(searching.search);
    motioninterp_context_destroy(searching.backend.context);
    return succeeded && !searching.input_failed;
}
