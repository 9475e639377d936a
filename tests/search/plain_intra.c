#include <limits.h>
#include <stdbool.h>

#include "tests/search/plain.h"

/* The line of neighbours: values[16 + i] is e[i]. */
typedef struct Line {
    int n;
    bool left, top;
    int values[16 + 1 + 32];
} Line;

typedef struct Best {
    int mode, distortion;
} Best;

static int e(const Line *line, int i)
{
    return line->values[16 + plain_clamp(i, -line->n, 2 * line->n)];
}

static int mean(const Line *line, int i)
{
    return (e(line, i) + e(line, i + 1) + 1) >> 1;
}

static int smooth(const Line *line, int i)
{
    return (e(line, i - 1) + 2 * e(line, i) + e(line, i + 1) + 2) >> 2;
}

static bool exists(const Line *line, int i)
{
    return (i > 0 || line->left) && (i < 0 || line->top);
}

static Line read_line(const MotioninterpPicture *picture, int component, int x, int y, int n, bool top_right)
{
    Line line = {.n = n, .left = x > 0, .top = y > 0};
    for (int j = 0; j < n; j++)
        line.values[16 - 1 - j] = plain_pixel(picture, component, x - 1, y + j);
    for (int i = -1; i < 2 * n; i++)
        line.values[16 + 1 + i] =
            plain_pixel(picture, component, x + (i < n || top_right ? i : n - 1), y - 1);
    return line;
}

static Line smoothed(const Line *line)
{
    Line result = *line;
    for (int i = -line->n; i <= 2 * line->n; i++) {
        const int before = e(line, exists(line, i - 1) ? i - 1 : i);
        const int after = e(line, exists(line, i + 1) ? i + 1 : i);
        result.values[16 + i] = (before + 2 * e(line, i) + after + 2) >> 2;
    }
    return result;
}

/* Over `length` values of each side that is used, from the given column and row on. */
static int dc(const Line *line, bool top, int column, bool left, int row, int length)
{
    int sum = 0;
    for (int i = 0; i < length; i++)
        sum += (top ? e(line, 1 + column + i) : 0) + (left ? e(line, -1 - row - i) : 0);
    const int count = (top + left) * length;
    return count ? (sum + count / 2) / count : 128;
}

static int plane(const Line *line, int g, int x, int y)
{
    const int h = line->n / 2;
    int b = 0, c = 0;
    for (int i = 1; i <= h; i++) {
        b += i * (e(line, h + i) - e(line, h - i));
        c += i * (e(line, -h - i) - e(line, i - h));
    }
    b = (g * b + 32) >> 6;
    c = (g * c + 32) >> 6;
    const int a = 16 * (e(line, line->n) + e(line, -line->n));
    return plain_clamp((a + b * (x - h + 1) + c * (y - h + 1) + 16) >> 5, 0, 255);
}

static int luma_sample(const Line *line, int mode, int x, int y)
{
    const int z = mode == 5 ? 2 * x - y : 2 * y - x;
    switch (mode) {
    case 0:
        return e(line, 1 + x);
    case 1:
        return e(line, -1 - y);
    case 2:
        return dc(line, line->top, 0, line->left, 0, line->n);
    case 3:
        return smooth(line, x + y + 2);
    case 4:
        return line->n == 16 ? plane(line, 5, x, y) : smooth(line, x - y);
    case 5:
        return z < 0 ? smooth(line, z + 1) : z % 2 ? smooth(line, x - y / 2) : mean(line, x - y / 2);
    case 6:
        return z < 0 ? smooth(line, -z - 1) : z % 2 ? smooth(line, x / 2 - y) : mean(line, x / 2 - y - 1);
    case 7:
        return y % 2 ? smooth(line, x + y / 2 + 2) : mean(line, x + y / 2 + 1);
    default:
        return x % 2 ? smooth(line, -y - x / 2 - 2) : mean(line, -y - x / 2 - 2);
    }
}

static int chroma_sample(const Line *line, int mode, int x, int y)
{
    if (mode != 0)
        return mode == 1 ? e(line, -1 - y) : mode == 2 ? e(line, 1 + x) : plane(line, 34, x, y);
    if (x >= 4 && y < 4 && line->top)
        return dc(line, true, 4, false, 0, 4);
    if (x < 4 && y >= 4 && line->left)
        return dc(line, false, 0, true, 4, 4);
    return dc(line, line->top, x / 4 * 4, line->left, y / 4 * 4, 4);
}

/* `needs` has a letter for each mode: top, left, both, - for neither, or x if there is no such mode. */
static Best best_mode(const MotioninterpSearchRequest *request, const char *needs, const Line *lines,
                      bool chroma, int x, int y)
{
    const int n = lines->n;
    Best best = {255, INT_MAX};
    for (int mode = 0; needs[mode]; mode++) {
        const char need = needs[mode];
        if (need == 'x' || ((need == 't' || need == 'b') && !lines->top) ||
            ((need == 'l' || need == 'b') && !lines->left))
            continue;
        int distortion = 0;
        for (int i = 0; i <= chroma; i++) {
            const PlainSquare source = plain_source(request->source, chroma + i, x, y, n);
            PlainSquare prediction;
            for (int p = 0; p < n * n; p++)
                prediction.at[p / n][p % n] =
                    (chroma ? chroma_sample : luma_sample)(&lines[i], mode, p % n, p / n);
            distortion += plain_distortion(request->metric, &source, &prediction, n);
        }
        if (distortion < best.distortion)
            best = (Best){mode, distortion};
    }
    return best;
}

static bool has_top_right(const MotioninterpPicture *picture, PlainMacroblock macroblock, int n, int block)
{
    if (block == 16 / n - 1)
        return macroblock.x + 16 < (int)picture->width;
    return n == 8 ? block != 3 : block != 5 && block != 7 && block != 11 && block != 13 && block != 15;
}

/* Gives the sum of the blocks' distortions. */
static uint16_t search_luma(const MotioninterpSearchRequest *request, PlainMacroblock macroblock, int n,
                            uint8_t *modes)
{
    const int side = 16 / n;
    int sum = 0;
    for (int i = 0; i < side * side; i++) {
        const int x = macroblock.x + i % side * n, y = macroblock.y + i / side * n;
        Line line = read_line(request->source, 0, x, y, n, has_top_right(request->source, macroblock, n, i));
        if (n == 8)
            line = smoothed(&line);
        const Best best = best_mode(request, n == 16 ? "tl-xb" : "tl-tbbbtl", &line, false, x, y);
        modes[i] = (uint8_t)best.mode;
        sum += best.distortion;
    }
    return plain_saturated(sum);
}

void plain_intra(const MotioninterpSearchRequest *request, PlainMacroblock macroblock)
{
    MotioninterpIntraModes modes;
    MotioninterpIntraDistortions distortions;
    distortions.luma16 = search_luma(request, macroblock, 16, &modes.luma16);
    distortions.luma8 = search_luma(request, macroblock, 8, modes.luma8);
    distortions.luma4 = search_luma(request, macroblock, 4, modes.luma4);
    Best chroma = {255, INT_MAX};
    if (request->intra_chroma) {
        const int x = macroblock.x / 2, y = macroblock.y / 2;
        const Line lines[2] = {read_line(request->source, 1, x, y, 8, false),
                               read_line(request->source, 2, x, y, 8, false)};
        chroma = best_mode(request, "-ltb", lines, true, x, y);
    }
    modes.chroma = (uint8_t)chroma.mode;
    distortions.chroma = plain_saturated(chroma.distortion);
    if (request->intra_modes)
        request->intra_modes[macroblock.number] = modes;
    if (request->intra_distortions)
        request->intra_distortions[macroblock.number] = distortions;
}
