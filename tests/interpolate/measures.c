#include "tests/interpolate/measures.h"

#include <math.h>

size_t cases(size_t count)
{
    return test_backend() == TEST_EMULATED ? 1 : count;
}

MipShape gray(uint32_t width, uint32_t height)
{
    return (MipShape){MOTIONINTERP_FORMAT_GRAY, 8, width, height};
}

bool is_at_least(const char *what, double value, double least)
{
    if (value >= least)
        return true;
    print_error("%s is %g, below %g\n", what, value, least);
    return false;
}

bool is_inside(MipShape shape, double x, double y, int margin)
{
    return x >= margin && y >= margin && x < shape.width - margin && y < shape.height - margin;
}

int error_at(const TestPicture *got, const TestPicture *truth, int x, int y)
{
    return test_sample(&got->view, 0, x, y) - test_sample(&truth->view, 0, x, y);
}

bool shown_border(const Scene *scene, MipShape shape, int x, int y, double time)
{
    (void)time;
    const double dx = scene->pan_x / 2, dy = scene->pan_y / 2;
    return !is_inside(shape, x, y, BORDER) &&
           (is_inside(shape, x - dx, y - dy, 0) || is_inside(shape, x + dx, y + dy, 0));
}

bool beside_bars(const Scene *scene, MipShape shape, int x, int y, double time)
{
    (void)x, (void)time;
    const int from_bar = mip_min(y, (int)shape.height - 1 - y) - scene->bar_height;
    return from_bar >= 0 && from_bar < scene->dimmed_lines + 3;
}

double region_psnr(Region region, const Scene *scene, const TestPicture *got, const TestPicture *truth,
                   double time)
{
    const MipShape shape = mip_picture_shape(&got->view);
    double squares = 0, count = 0;
    FOR_EACH_PIXEL (got) {
        if (region(scene, shape, x, y, time)) {
            squares += pow(error_at(got, truth, x, y), 2);
            count++;
        }
    }
    require(count > 0);
    return squares > 0 ? fmin(10 * log10(255 * 255 * count / squares), 60) : 60;
}
