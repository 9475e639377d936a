/* How the kernels of apply.cu divide a picture, which the host must know to launch them. */
#ifndef MIP_KERNELS_ENHANCE_TILES_H
#define MIP_KERNELS_ENHANCE_TILES_H

enum { MIP_ENHANCE_THREADS = 128, MIP_ENHANCE_ROWS = 2 };

/* X(name, RGB, samples from pixel to pixel in the second component, log2 of its subsampling across,
 *   bytes of one component that a thread takes from a row) */
#define MIP_ENHANCE_LAYOUTS(X)         \
    X(gray, false, 0, 0, 16)           \
    X(whole_chroma, false, 1, 0, 16)   \
    X(half_chroma, false, 1, 1, 16)    \
    X(quarter_chroma, false, 1, 2, 16) \
    X(paired_chroma, false, 2, 1, 16)  \
    X(planar_rgb, true, 1, 0, 8)       \
    X(triples, true, 3, 0, 8)          \
    X(quads, true, 4, 0, 4)

#endif
