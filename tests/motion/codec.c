#include "tests/motion/codec.h"

#include <math.h>

enum { SIDE = 8 };

typedef struct Block {
    double at[SIDE][SIDE];
} Block;

static Block cosines(void)
{
    Block basis;
    for (int k = 0; k < SIDE; k++) {
        for (int i = 0; i < SIDE; i++)
            basis.at[k][i] = sqrt((k ? 2.0 : 1.0) / SIDE) * cos(M_PI * (i + 0.5) * k / SIDE);
    }
    return basis;
}

/* Transforms the rows and makes them columns, so that twice is the whole transform. */
static Block transform(const Block *basis, Block in, bool inverse)
{
    Block out = {0};
    for (int row = 0; row < SIDE; row++) {
        for (int k = 0; k < SIDE; k++) {
            for (int i = 0; i < SIDE; i++)
                out.at[k][row] += in.at[row][i] * (inverse ? basis->at[i][k] : basis->at[k][i]);
        }
    }
    return out;
}

static void damage_block(const MotioninterpPicture *picture, int component, MipRect rect, const Block *basis,
                         double step)
{
    Block block;
    for (int i = 0; i < SIDE * SIDE; i++)
        block.at[i / SIDE][i % SIDE] =
            test_sample(picture, component, mip_min(rect.left + i % SIDE, rect.right - 1),
                        mip_min(rect.top + i / SIDE, rect.bottom - 1));
    block = transform(basis, transform(basis, block, false), false);
    for (int i = 0; i < SIDE * SIDE; i++)
        block.at[i / SIDE][i % SIDE] = step * round(block.at[i / SIDE][i % SIDE] / step);
    block = transform(basis, transform(basis, block, true), true);
    for (int y = rect.top; y < rect.bottom; y++) {
        for (int x = rect.left; x < rect.right; x++)
            test_set_sample(
                picture, component, x, y,
                mip_clamp((int)lround(block.at[y - rect.top][x - rect.left]), 0, (1 << picture->depth) - 1));
    }
}

void codec_damage(const TestPicture *picture, double step)
{
    const MotioninterpPicture *view = &picture->view;
    const MipFormat *format = mip_format(view->format);
    const Block basis = cosines();
    for (int c = 0; c < mip_min(format->component_count, 3); c++) {
        const int width = mip_subsampled((int)view->width, format->components[c].shift_x),
                  height = mip_subsampled((int)view->height, format->components[c].shift_y);
        for (int y = 0; y < height; y += SIDE) {
            for (int x = 0; x < width; x += SIDE)
                damage_block(view, c, (MipRect){x, y, mip_min(x + SIDE, width), mip_min(y + SIDE, height)},
                             &basis, step * (1 << (view->depth - 8)));
        }
    }
}

void codec_damage_clip(const Clip *clip, double step)
{
    for (int i = 0; i < clip->count; i++)
        codec_damage(&clip->frames[i], step);
}
