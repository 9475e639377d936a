#include "image/comparison.h"

#include "console/report.h"
#include "image/samples.h"

/* The result must start on the chroma grid. */
static int left_width(const MotioninterpPicture *single)
{
    Component components[MAX_COMPONENTS];
    const int chroma = picture_components(single, components) > 1;
    return components[chroma].width << components[chroma].shift_x;
}

bool comparison_info(const VideoInfo *single, VideoInfo *joined)
{
    const MotioninterpPicture shape = video_picture(single);
    *joined = *single;
    video_resize(joined, single->width + (uint32_t)left_width(&shape), single->height);
    return joined->width <= MOTIONINTERP_MAX_SIDE ||
           fail("two pictures side by side would be %u pixels wide; the limit is %d", joined->width,
                MOTIONINTERP_MAX_SIDE);
}

MotioninterpPicture comparison_side(const MotioninterpPicture *joined, const VideoInfo *single, int side)
{
    return picture_crop(joined, side ? (int)(joined->width - single->width) : 0, 0, (int)single->width,
                        (int)single->height);
}

void comparison_show_source(const MotioninterpPicture *joined, const MotioninterpPicture *source)
{
    picture_copy(joined, source);
    Component components[MAX_COMPONENTS];
    picture_components(joined, components);
    const Component *luma = &components[0];
    for (int x = (int)source->width, end = left_width(source); x < end; x++) {
        for (int y = 0; y < luma->height; y++)
            sample_put(luma, x, y, sample_get(luma, x - 1, y));
    }
}
