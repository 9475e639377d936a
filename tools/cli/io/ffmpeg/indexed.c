#include "io/ffmpeg/indexed.h"

bool indexer_fill(Indexer *indexer, AVFrame *frame, AVFrame *before, const MotioninterpPicture *picture)
{
    if (!indexer->palette && !(indexer->palette = palette_create()))
        return false;
    IndexedPicture indexed = {frame->data[0], frame->linesize[0], (uint32_t *)frame->data[1]};
    palette_apply(indexer->palette, &indexed, picture);
    indexer->left_first_palette |= before && indexed.has_new_colours;

    /* A frame whose palette equals the first is coded as the change from the indices before it, even if those
     * meant other colours or have been cleared. The unseen colour of transparency makes the palette differ.
     */
    const bool stands_alone =
        indexer->left_first_palette || (indexer->was_transparent && !indexed.has_transparency);
    indexed.colours[TRANSPARENT_INDEX] = stands_alone;
    /* Only a frame with some transparency is cleared afterwards; any other would show through the next. */
    if (before && indexed.has_transparency && !indexer->was_transparent)
        before->data[0][0] = TRANSPARENT_INDEX;
    indexer->was_transparent = indexed.has_transparency;
    return true;
}

void indexer_free(Indexer *indexer)
{
    free(indexer->palette);
}
