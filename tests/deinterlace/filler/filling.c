#include "tests/deinterlace/filler/filling.h"

#include "deinterlace/filler/filler.h"

const MotioninterpPreset fill_presets[PRESET_COUNT] = {MOTIONINTERP_PRESET_FAST, MOTIONINTERP_PRESET_BEST};

typedef void (*RowVisitor)(const MotioninterpPicture *a, const MotioninterpPicture *b, int component, int x,
                           int y);

static void visit_rows(const MipFrameStore *store, int parity, RowVisitor visit, const TestPicture *a,
                       const TestPicture *b)
{
    for (int c = 0; c < store->sampling.components; c++) {
        const MipSurface plane = store->slots[0].frame.planes[c];
        /* A plane of one row belongs to both fields. */
        for (int y = parity; y < plane.height && plane.height > 1; y += 2) {
            for (int x = 0; x < plane.width; x++)
                visit(&a->view, &b->view, c, x, y);
        }
    }
}

static void invert(const MotioninterpPicture *from, const MotioninterpPicture *to, int component, int x,
                   int y)
{
    test_set_sample(to, component, x, y, (1 << from->depth) - 1 - test_sample(from, component, x, y));
}

static void assert_kept(const MotioninterpPicture *a, const MotioninterpPicture *b, int component, int x,
                        int y)
{
    if (test_sample(a, component, x, y) != test_sample(b, component, x, y))
        fail_msg("component %d of the field has changed at %d, %d", component, x, y);
}

static MipFillRequest request_for(int middle, int count, Filling filling)
{
    MipFillRequest request;
    for (int i = 0; i < MIP_NEAR_FIELDS; i++) {
        const int index = middle + i - MIP_FIELD_RADIUS;
        /* Numbers begin below zero. */
        request.fields[i] =
            (MipFieldPlace){index >= 0 && index < count ? index : MIP_NO_SLOT,
                            (index + filling.first_parity) & 1, index - 2, filling.forbids_cuts};
    }
    return request;
}

static void load_field(MipFrameStore *store, int slot, const TestPicture *truth, int parity)
{
    TestPicture woven = test_picture_clone(reference_context(), truth, (TestLayout){0});
    visit_rows(store, !parity, invert, truth, &woven);
    assert_ok(store->context, mip_enter(store->context));
    mip_frames_load(store, slot, &woven.view);
    assert_ok(store->context, mip_leave(store->context, MOTIONINTERP_OK));
    test_picture_destroy(&woven);
}

static TestPicture fill_field(MipFrameStore *store, MipFiller *filler, int index, Filling filling)
{
    MotioninterpContext *context = store->context;
    const int count = store->slot_count;
    TestPicture target = test_picture_create(
        context, store->shape, filling.random ? test_random_layout(filling.random) : (TestLayout){0});
    assert_ok(context, mip_enter(context));
    if (filling.random) {
        const MipFillRequest coming =
            request_for(mip_min(index + test_random_range(filling.random, 0, 4), count - 1), count, filling);
        mip_filler_foresee(filler, &coming);
    }
    const MipFillRequest request = request_for(index, count, filling);
    const MipFrameOutput output = mip_frames_open_output(store, &target.view);
    mip_filler_fill(filler, &request, output.view);
    mip_frames_deliver(store, &output);
    assert_ok(context, mip_leave(context, MOTIONINTERP_OK));
    const TestPicture result = test_picture_clone(reference_context(), &target, (TestLayout){0});
    test_picture_destroy(&target);
    return result;
}

Clip clip_filled(MotioninterpContext *context, const Clip *truth, Filling filling)
{
    MipFrameStore store = {0};
    MipFiller *filler = NULL;
    assert_ok(context, mip_enter(context));
    assert_ok(context, mip_frames_init(&store, context, mip_picture_shape(&truth->frames[0].view),
                                       &(MipPyramid){0}, truth->count));
    assert_ok(context, mip_leave(context, mip_filler_create(&store, filling.preset, &filler)));
    int order[CLIP_FRAMES] = {0};
    for (int i = 0; i < truth->count; i++) {
        load_field(&store, i, &truth->frames[i], (i + filling.first_parity) & 1);
        const int place = filling.random ? test_random_range(filling.random, 0, i) : i;
        order[i] = order[place];
        order[place] = i;
    }
    Clip result = {.count = truth->count};
    for (const int *index = order; index < order + truth->count; index++) {
        result.frames[*index] = fill_field(&store, filler, *index, filling);
        visit_rows(&store, (*index + filling.first_parity) & 1, assert_kept, &truth->frames[*index],
                   &result.frames[*index]);
    }
    assert_ok(context, mip_enter(context));
    mip_filler_destroy(filler);
    mip_frames_free(&store);
    assert_ok(context, mip_leave(context, MOTIONINTERP_OK));
    return result;
}
