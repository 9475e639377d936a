#include "tests/search/cases.h"

#include <math.h>
#include <string.h>

#include "tests/search/plain.h"

enum { SOURCE, REFERENCE, SKIP_SOURCE, SKIP_FORWARD, SKIP_BACKWARD, PICTURES };
enum { PREDICTORS, COUNTS, SKIP_VECTORS, DIRECTIONS, INPUTS, OUTPUTS = 6, ARRAYS = INPUTS + OUTPUTS };

/* Arrays are grey pictures with a row for each macroblock, which gives them guards and device memory. */
typedef struct Data {
    TestPicture pictures[PICTURES], arrays[ARRAYS];
} Data;

static int content_sample(Content content, int picture, int x, int y, TestRandom *random)
{
    const bool is_source = picture == SOURCE || picture == SKIP_SOURCE;
    const double u = x + 1.3 * picture, v = y - 0.6 * picture;
    switch (content) {
    case CONTENT_WAVES:
        return (int)(126 + 70 * sin(u / 3 + v / 7) + 50 * cos(u * v / 90)) + test_random_range(random, 0, 3);
    case CONTENT_FLAT:
        return 100 + picture;
    case CONTENT_PATTERN:
        return ((x + y + picture) & 1) * 40 + (y % 3 == 0) * 9;
    case CONTENT_BINARY:
        return test_random(random) & 1 ? 255 : 0;
    case CONTENT_OPPOSITE:
        return ((x % 4 == 3) ^ (y % 4 == 3) ^ is_source) ? 255 : 0;
    default:
        return test_random_range(random, 0, 255);
    }
}

static TestPicture make_picture(const Case *description, int index, TestRandom *random)
{
    const uint32_t format = index == SOURCE ? description->format : MOTIONINTERP_FORMAT_GRAY;
    const TestPicture picture =
        test_picture_host((MipShape){format, 8, (uint32_t)description->width, (uint32_t)description->height});
    for (int c = 0; c < mip_format(format)->component_count; c++) {
        const MotioninterpComponent component = mip_format(format)->components[c];
        for (int y = 0; y < mip_subsampled(description->height, component.shift_y); y++) {
            for (int x = 0; x < mip_subsampled(description->width, component.shift_x); x++)
                test_set_sample(&picture.view, c, x, y,
                                content_sample(description->content, index, x + 5 * c, y, random));
        }
    }
    return picture;
}

static int16_t random_component(int reach, TestRandom *random)
{
    static const int16_t extremes[] = {INT16_MIN, INT16_MAX, -32003, -32002, 32001, 32002, 0, 9000};
    if (reach)
        return (int16_t)test_random_range(random, -reach, reach);
    return extremes[test_random(random) % MIP_COUNT(extremes)];
}

static void fill_inputs(const Case *description, const Data *data, TestRandom *random)
{
    for (int i = 0; i < DIRECTIONS; i++) {
        const MotioninterpPicture *array = &data->arrays[i].view;
        int16_t *values = array->data[0];
        for (size_t k = 0; k < array->width * array->height / sizeof *values; k++)
            values[k] = (int16_t)(i == COUNTS && test_random(random) % 8
                                      ? test_random_range(random, -1, 9)
                                      : random_component(i == COUNTS ? 0 : description->reach, random));
    }
}

static PlainMacroblock locate(const Case *description, int number)
{
    const MotioninterpSearchRequest *settings = &description->settings;
    const int x = (int)settings->region_x, y = (int)settings->region_y;
    const int columns =
        ((settings->region_width ? (int)settings->region_width : description->width - x) + 15) / 16;
    const int column = number % columns, row = number / columns;
    return (PlainMacroblock){number, x + 16 * column, y + 16 * row, column, row, columns};
}

static int count_macroblocks(const Case *description)
{
    const MotioninterpSearchRequest *settings = &description->settings;
    const uint32_t height = settings->region_height ? settings->region_height
                                                    : (uint32_t)description->height - settings->region_y;
    return locate(description, 0).columns * (int)((height + 15) / 16);
}

static Data make_data(const Case *description, TestRandom *random)
{
    const uint32_t size = description->settings.block_size, blocks = size ? 256 / (size * size) : 1;
    const uint32_t skips = description->settings.skip_block_size == 8 ? 32 : 8;
    const uint32_t bytes[ARRAYS] = {32,         4,          skips * (description->two_references ? 8 : 4),
                                    1,          4 * blocks, 2 * blocks,
                                    2 * blocks, 2 * skips,  22,
                                    8};
    Data data;
    for (int i = 0; i < PICTURES; i++)
        data.pictures[i] = make_picture(description, i, random);
    for (int i = 0; i < ARRAYS; i++) {
        data.arrays[i] = test_picture_host(
            (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, bytes[i], (uint32_t)count_macroblocks(description)});
        test_fill_noise(&data.arrays[i].view, random);
    }
    fill_inputs(description, &data, random);
    return data;
}

static Data clone_data(const Data *original, TestRandom *random)
{
    const MotioninterpMemory memories[2] = {test_random(random) % 2, test_random(random) % 2};
    Data data;
    for (int i = 0; i < PICTURES; i++)
        data.pictures[i] =
            test_picture_clone(test_context(), &original->pictures[i], test_random_layout(random));
    for (int i = 0; i < ARRAYS; i++) {
        const TestLayout layout = {.memory = memories[i >= INPUTS],
                                   .offset = 2 * test_random_range(random, 0, 1)};
        data.arrays[i] = test_picture_clone(test_context(), &original->arrays[i], layout);
    }
    return data;
}

static void destroy_data(Data *data)
{
    for (int i = 0; i < PICTURES; i++)
        test_picture_destroy(&data->pictures[i]);
    for (int i = 0; i < ARRAYS; i++)
        test_picture_destroy(&data->arrays[i]);
}

static MotioninterpSearchRequest make_request(const Case *description, const Data *data)
{
    MotioninterpSearchRequest request = description->settings;
    request.struct_size = sizeof request;
    request.source = &data->pictures[SOURCE].view;
    request.reference = &data->pictures[REFERENCE].view;
    request.skip_source = description->own_skip_source ? &data->pictures[SKIP_SOURCE].view : NULL;
    request.skip_forward = description->own_skip_forward ? &data->pictures[SKIP_FORWARD].view : NULL;
    request.skip_backward = description->two_references ? &data->pictures[SKIP_BACKWARD].view : NULL;

    const bool counts = request.predictor_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK ||
                        request.skip_count == MOTIONINTERP_SEARCH_PER_MACROBLOCK;
    const bool given[INPUTS] = {description->predictors, counts, true, description->two_references};
    void *arrays[ARRAYS];
    for (int i = 0; i < ARRAYS; i++) {
        const bool used = i < INPUTS ? given[i] : description->outputs >> (i - INPUTS) & 1;
        arrays[i] = used ? data->arrays[i].view.data[0] : NULL;
    }
    request.input_memory = data->arrays[0].view.memory;
    request.predictors = arrays[PREDICTORS];
    request.counts = arrays[COUNTS];
    request.skip_vectors = arrays[SKIP_VECTORS];
    request.skip_directions = arrays[DIRECTIONS];
    request.output_memory = data->arrays[INPUTS].view.memory;
    request.vectors = arrays[INPUTS];
    request.distortions = arrays[INPUTS + 1];
    request.costs = arrays[INPUTS + 2];
    request.skip_distortions = arrays[INPUTS + 3];
    request.intra_modes = arrays[INPUTS + 4];
    request.intra_distortions = arrays[INPUTS + 5];
    return request;
}

static void run_library(MotioninterpContext *context, const Case *description, const Data *data)
{
    const MotioninterpSearchOptions options =
        MOTIONINTERP_SEARCH_OPTIONS(.width = (uint32_t)description->width,
                                    .height = (uint32_t)description->height);
    const MotioninterpSearchRequest request = make_request(description, data);
    MotioninterpSearch *search = NULL;
    assert_ok(context, motioninterp_search_create(context, &options, &search));
    assert_ok(context, motioninterp_search_run(search, &request));
    motioninterp_search_destroy(search);
}

static void run_plain(const Case *description, const Data *data)
{
    const MotioninterpSearchRequest request = make_request(description, data);
    for (int i = 0; i < count_macroblocks(description); i++) {
        if (description->outputs & WANT_MOTION)
            plain_motion(&request, locate(description, i));
        if (description->outputs & WANT_SKIP)
            plain_skip(&request, locate(description, i));
        if (description->outputs & WANT_INTRA)
            plain_intra(&request, locate(description, i));
    }
}

void check_case(const Case *description, TestRandom *random)
{
    Data expected = make_data(description, random), actual = clone_data(&expected, random);
    if (description->large)
        run_library(reference_context(), description, &expected);
    else
        run_plain(description, &expected);
    run_library(test_context(), description, &actual);
    for (int i = 0; i < ARRAYS; i++) {
        if (!test_pictures_equal(&actual.arrays[i], &expected.arrays[i]))
            fail_msg("array %d differs (a row is a macroblock): %dx%d, content %d, metric %u, block size %u",
                     i, description->width, description->height, description->content,
                     description->settings.metric, description->settings.block_size);
    }
    destroy_data(&actual);
    destroy_data(&expected);
}
