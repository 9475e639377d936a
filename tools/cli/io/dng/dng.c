#include "io/dng/dng.h"

#include <errno.h>
#include <math.h>
#include <string.h>
#include <sys/mman.h>

#include "image/mosaic.h"
#include "image/samples.h"
#include "io/dng/parts.h"

enum { COLOUR_FILTER_ARRAY = 32803, LINEAR_RAW = 34892, MOST_DIRECTORIES = 16 };

typedef struct DngReader {
    VideoReader base;
    Tiff tiff;
    TiffDirectory first, raw;
    DngArea active, crop; /* the crop counts from the corner of the active area */
    Orientation orientation;
} DngReader;

/* Without bytes if it fails. */
static Tiff map_file(FILE *file)
{
    const size_t size = (size_t)(ftello(file) + input_remaining(file));
    void *bytes = mmap(NULL, size, PROT_READ, MAP_PRIVATE, fileno(file), 0);
    return bytes == MAP_FAILED ? (Tiff){0} : (Tiff){bytes, size};
}

static void unmap(Tiff tiff)
{
    if (tiff.bytes)
        (void)munmap((void *)tiff.bytes, tiff.size);
}

bool is_dng(FILE *file)
{
    Tiff tiff = map_file(file);
    const bool has_version = tiff_field(tiff_first_directory(&tiff), TAG_DNG_VERSION).count;
    unmap(tiff);
    return has_version || (tiff.bytes && tiff.is_cut_off);
}

/* The others are previews and masks. */
static bool is_main_image(TiffDirectory directory)
{
    const uint32_t kind = tiff_get(directory, TAG_PHOTOMETRIC_INTERPRETATION, 0);
    return !tiff_get(directory, TAG_NEW_SUBFILE_TYPE, 0) &&
           (kind == COLOUR_FILTER_ARRAY || kind == LINEAR_RAW);
}

static bool find_main_image(DngReader *reader)
{
    TiffDirectory parent = reader->first;
    for (int n = 0; parent.offset && n < MOST_DIRECTORIES; n++, parent = tiff_next_directory(parent)) {
        const TiffField children = tiff_field(parent, TAG_SUB_IFDS);
        for (uint32_t i = 0; i <= children.count && i <= MOST_DIRECTORIES; i++) {
            reader->raw = i ? (TiffDirectory){parent.tiff, tiff_whole(children, i - 1, 0)} : parent;
            if (is_main_image(reader->raw))
                return tiff_get(reader->raw, TAG_PHOTOMETRIC_INTERPRETATION, 0) == COLOUR_FILTER_ARRAY ||
                       fail(
                           "%s is a linear DNG, which has been demosaiced already or is monochrome; it holds "
                           "no Bayer mosaic",
                           reader->base.name);
        }
    }
    return fail("%s is cut off or damaged: it holds no raw image", reader->base.name);
}

/* As much of the stated area as lies within `whole`, or all of that if there is too little. */
static DngArea area_within(DngArea whole, double left, double top, double width, double height)
{
    width = fmin(width, whole.width - left);
    height = fmin(height, whole.height - top);
    return width < 2 || height < 2
               ? (DngArea){0, 0, whole.width, whole.height}
               : (DngArea){(uint32_t)left, (uint32_t)top, (uint32_t)width, (uint32_t)height};
}

static MotioninterpPicture stored_shape(const DngReader *reader)
{
    return (MotioninterpPicture)MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = 16,
                                                     .width = tiff_get(reader->raw, TAG_IMAGE_WIDTH, 0),
                                                     .height = tiff_get(reader->raw, TAG_IMAGE_LENGTH, 0));
}

static bool find_areas(DngReader *reader)
{
    const MotioninterpPicture stored = stored_shape(reader);
    const TiffField edges = tiff_field(reader->raw, TAG_ACTIVE_AREA);
    const double top = tiff_whole(edges, 0, 0), left = tiff_whole(edges, 1, 0);
    reader->active = area_within((DngArea){0, 0, stored.width, stored.height}, left, top,
                                 tiff_whole(edges, 3, 0) - left, tiff_whole(edges, 2, 0) - top);
    const TiffField origin = tiff_field(reader->raw, TAG_DEFAULT_CROP_ORIGIN);
    const TiffField size = tiff_field(reader->raw, TAG_DEFAULT_CROP_SIZE);
    reader->crop = area_within(reader->active, tiff_whole(origin, 0, 0), tiff_whole(origin, 1, 0),
                               tiff_whole(size, 0, 0), tiff_whole(size, 1, 0));
    reader->orientation = orientation_by_exif(tiff_get(reader->first, TAG_ORIENTATION, 1));
    return reader_check_size(reader->base.name, stored.width, stored.height);
}

/* The filter's pattern starts at the corner of the active area. To see what the crop and the turn make of it,
 * a small mosaic of its letters is turned, whose sides are odd where the crop's are. */
static uint32_t delivered_pattern(const DngReader *reader, const uint32_t planes[3])
{
    const TiffField cells = tiff_field(reader->raw, TAG_CFA_PATTERN);
    char letters[3][3], turned[3][3];
    for (uint32_t i = 0; i < 9; i++) {
        const uint32_t cell = (reader->crop.top + i / 3) % 2 * 2 + (reader->crop.left + i % 3) % 2;
        const uint32_t plane = tiff_whole(cells, cell, 3);
        letters[i / 3][i % 3] = "rgb?"[plane < 3 ? planes[plane] : 3];
    }
    const MotioninterpPicture from =
        MOTIONINTERP_PICTURE(.format = MOTIONINTERP_FORMAT_GRAY, .depth = 8,
                             .width = 2 + reader->crop.width % 2, .height = 2 + reader->crop.height % 2,
                             .data = {letters}, .stride = {3});
    MotioninterpPicture to = from;
    to.data[0] = turned;
    to.width = reader->orientation.transposed ? from.height : from.width;
    to.height = reader->orientation.transposed ? from.width : from.height;
    picture_orient(&to, &from, reader->orientation);
    return pattern_by_name((char[]){turned[0][0], turned[0][1], turned[1][0], turned[1][1], '\0'});
}

static bool find_filter(DngReader *reader)
{
    const TiffField repeat = tiff_field(reader->raw, TAG_CFA_REPEAT_PATTERN_DIM);
    const TiffField colours = tiff_field(reader->raw, TAG_CFA_PLANE_COLOR);
    const uint32_t rows = tiff_whole(repeat, 0, 2), columns = tiff_whole(repeat, 1, 2);
    if (rows != 2 || columns != 2)
        return fail(
            "%s has a colour filter of %ux%u samples, as X-Trans and quad sensors do; only Bayer's of "
            "2x2 can be demosaiced",
            reader->base.name, columns, rows);
    uint32_t planes[3], seen = 0;
    for (uint32_t i = 0; i < 3; i++) {
        planes[i] = tiff_whole(colours, i, i);
        seen |= planes[i] < 3 ? 1U << planes[i] : 0;
    }
    Sensor *sensor = &reader->base.info.sensor;
    if (seen != 7 || tiff_get(reader->raw, TAG_CFA_LAYOUT, 1) != 1 ||
        !(sensor->pattern = delivered_pattern(reader, planes)))
        return fail("%s states no Bayer pattern of red, green and blue on a square grid", reader->base.name);
    dng_find_colours(reader->first, planes, sensor);
    return true;
}

/* A list begins with the number of its steps. */
static bool wants_corrections(TiffDirectory raw)
{
    const uint32_t tags[] = {TAG_OPCODE_LIST_1, TAG_OPCODE_LIST_2, TAG_OPCODE_LIST_3};
    for (size_t i = 0; i < COUNT(tags); i++) {
        if (tiff_field(raw, tags[i]).count > sizeof(uint32_t))
            return true;
    }
    return false;
}

static bool describe(DngReader *reader)
{
    VideoInfo *info = &reader->base.info;
    const char *name = reader->base.name;
    reader->first = tiff_first_directory(&reader->tiff);
    if (!find_main_image(reader) || !find_areas(reader) || !dng_check_storage(reader->raw, name) ||
        !find_filter(reader) || !dng_find_levels(reader->raw, name, reader->active, &info->sensor))
        return false;
    info->sensor.wants_corrections = wants_corrections(reader->raw);
    /* The levels then spread the samples over 16 bits, so that a curve finds no steps in the shadows. */
    info->format = MOTIONINTERP_FORMAT_GRAY;
    info->depth = 16;
    info->width = reader->orientation.transposed ? reader->crop.height : reader->crop.width;
    info->height = reader->orientation.transposed ? reader->crop.width : reader->crop.height;
    info->frames = 1;
    info->rate = rate_near(tiff_number(tiff_field(reader->first, TAG_FRAME_RATE), 0, 0));
    return !reader->tiff.is_cut_off || fail("%s is cut off", name);
}

static MotioninterpPicture view_of(const MotioninterpPicture *picture, DngArea area)
{
    return picture_crop(picture, (int)area.left, (int)area.top, (int)area.width, (int)area.height);
}

static ReadResult read_frame(VideoReader *base, const MotioninterpPicture *picture, FrameStamp *stamp)
{
    (void)stamp;
    const DngReader *reader = (DngReader *)base;
    if (base->next)
        return READ_END;
    MotioninterpPicture stored = stored_shape(reader);
    const bool decoded = picture_create(&stored) && dng_decode(reader->raw, base->name, &stored);
    if (decoded) {
        const MotioninterpPicture active = view_of(&stored, reader->active),
                                  crop = view_of(&active, reader->crop);
        dng_level_samples(reader->raw, &base->info.sensor, &active);
        if (orientation_turns(reader->orientation))
            picture_orient(picture, &crop, reader->orientation);
        else
            picture_copy(picture, &crop);
    }
    picture_destroy(&stored);
    return decoded ? READ_FRAME : READ_FAILED;
}

static void release(VideoReader *base)
{
    unmap(((DngReader *)base)->tiff);
}

VideoReader *dng_reader_open(FILE *file, const char *name)
{
    DngReader *reader = allocate(1, sizeof *reader);
    if (!reader)
        return NULL;
    *reader =
        (DngReader){{.kind = KIND_IMAGE, .name = name, .file = file, .read = read_frame, .release = release},
                    map_file(file)};
    if ((reader->tiff.bytes || fail("cannot read %s: %s", name, strerror(errno))) && describe(reader))
        return &reader->base;
    video_reader_close(&reader->base);
    return NULL;
}
