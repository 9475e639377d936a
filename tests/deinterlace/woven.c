#include "tests/deinterlace/woven.h"

#include <string.h>

#include "base/format.h"

const TestPicture *instant_named(const Clip *instants, char letter)
{
    const int index = letter >= 'a' ? letter - 'a' : letter - 'A' + 26;
    require(index >= 0 && index < instants->count);
    return &instants->frames[index];
}

static uint8_t *row_of(const TestPicture *picture, uint32_t plane, uint32_t y)
{
    return (uint8_t *)picture->view.data[plane] + picture->view.stride[plane] * y;
}

static void copy_field(const TestPicture *to, const TestPicture *from, uint32_t parity)
{
    size_t bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(&to->view, plane, &bytes));
         plane++) {
        for (uint32_t y = parity; y < rows; y += 2)
            memcpy(row_of(to, plane, y), row_of(from, plane, y), bytes);
    }
}

bool fields_equal(const TestPicture *a, const TestPicture *b, int parity)
{
    size_t bytes;
    for (uint32_t plane = 0, rows; (rows = motioninterp_picture_plane_size(&a->view, plane, &bytes));
         plane++) {
        for (uint32_t y = (uint32_t)parity; y < rows; y += 2) {
            if (memcmp(row_of(a, plane, y), row_of(b, plane, y), bytes) != 0)
                return false;
        }
    }
    return true;
}

void woven_add(Woven *source, const Clip *instants, const char *fields, MotioninterpFieldOrder order)
{
    Clip *clip = &source->clip;
    for (fields += strspn(fields, " "); *fields; fields += 2 + strspn(fields + 2, " ")) {
        const int n = clip->count++;
        require(n < CLIP_FRAMES);
        clip->frames[n] =
            test_picture_clone(reference_context(), instant_named(instants, fields[0]), (TestLayout){0});
        copy_field(&clip->frames[n], instant_named(instants, fields[1]),
                   order != MOTIONINTERP_FIELDS_BOTTOM_FIRST);
        clip->timestamps[n] = n;
        source->hints[n] =
            (MotioninterpFrameHints)MOTIONINTERP_FRAME_HINTS(.tag = (uint64_t)n, .field_order = order);
    }
}

Woven woven_of(const Clip *instants, const char *fields)
{
    Woven source = {0};
    woven_add(&source, instants, fields, MOTIONINTERP_FIELDS_TOP_FIRST);
    return source;
}

static MotioninterpContext *context_of(Run run)
{
    return run.context ? run.context : test_context();
}

MotioninterpDeinterlacer *deinterlacer_for(MipShape shape, Run run)
{
    MotioninterpDeinterlacerOptions options =
        MOTIONINTERP_DEINTERLACER_OPTIONS(.format = shape.format, .depth = shape.depth, .width = shape.width,
                                          .height = shape.height, .preset = MOTIONINTERP_PRESET_FAST,
                                          .time_base = run.time_base,
                                          .input_rate = run.input_rate.num
                                                            ? run.input_rate
                                                            : (MotioninterpRational){30000, 1001});
    require(motioninterp_deinterlacer_options_parse(&options, run.settings ? run.settings : "", NULL) ==
            MOTIONINTERP_OK);
    MotioninterpDeinterlacer *deinterlacer = NULL;
    assert_ok(context_of(run), motioninterp_deinterlacer_create(context_of(run), &options, &deinterlacer));
    return deinterlacer;
}

static Restored results[2];

static void forget(Restored *result)
{
    for (int i = 0; i < result->count && result->frames[i].context; i++)
        test_picture_destroy(&result->frames[i]);
    *result = (Restored){.findings = MOTIONINTERP_DEINTERLACER_FINDINGS(),
                         .timing = MOTIONINTERP_DEINTERLACER_TIMING()};
}

int forget_results(void **state)
{
    (void)state;
    forget(&results[0]);
    forget(&results[1]);
    return 0;
}

static TestLayout layout_for(Run run)
{
    return run.random ? test_random_layout(run.random) : (TestLayout){0};
}

static MotioninterpStatus pull_all(MotioninterpDeinterlacer *deinterlacer, Run run, const TestPicture *out,
                                   Restored *result)
{
    static const char letters[] = {[MOTIONINTERP_FRAME_SOURCE] = 'S',
                                   [MOTIONINTERP_FRAME_HELD] = 'H',
                                   [MOTIONINTERP_FRAME_DEINTERLACED] = 'D',
                                   [MOTIONINTERP_FRAME_FILM] = 'F',
                                   [MOTIONINTERP_FRAME_FILM_WITH_VIDEO] = 'M'};
    MotioninterpContext *context = context_of(run);
    for (;;) {
        MotioninterpFrameInfo info = MOTIONINTERP_FRAME_INFO();
        const MotioninterpStatus status =
            run.skips ? motioninterp_deinterlacer_skip(deinterlacer, &info)
                      : motioninterp_deinterlacer_pull(deinterlacer, &out->view, &info);
        assert_ok(context, status < 0 ? status : MOTIONINTERP_OK);
        if (status != MOTIONINTERP_OK)
            return status;
        const int n = result->count++;
        require(n < MOST_RESTORED && info.kind < sizeof letters);
        require(n == 0 || info.timestamp > result->infos[n - 1].timestamp);
        result->infos[n] = info;
        result->kinds[n] = letters[info.kind];
        assert_ok(context, motioninterp_picture_wait(context, &out->view));
        if (!run.skips)
            result->frames[n] = test_picture_clone(reference_context(), out, (TestLayout){0});
    }
}

static int first_to_push(const Clip *clip, const MotioninterpRange *range)
{
    int last = 0;
    while (last + 1 < clip->count && clip->timestamps[last + 1] <= range->start_timestamp)
        last++;
    return last > (int)range->preroll ? last - (int)range->preroll : 0;
}

const Restored *restore(const Woven *source, Run run)
{
    static int turn;
    Restored *result = &results[turn ^= 1];
    forget(result);
    MotioninterpContext *context = context_of(run);
    const Clip *clip = &source->clip;
    const MipShape shape = mip_picture_shape(&clip->frames[0].view);
    MotioninterpDeinterlacer *deinterlacer = deinterlacer_for(shape, run);
    TestPicture out = test_picture_create(context, shape, layout_for(run));
    if (run.range)
        assert_ok(context, motioninterp_deinterlacer_seek(deinterlacer, run.range));
    MotioninterpStatus status = MOTIONINTERP_AGAIN;
    bool is_ahead = false;
    for (int i = run.range ? first_to_push(clip, run.range) : 0;
         i < clip->count && status != MOTIONINTERP_END; i++) {
        TestPicture in = test_picture_clone(context, &clip->frames[i], layout_for(run));
        assert_ok(context, motioninterp_deinterlacer_push(deinterlacer, &in.view, clip->timestamps[i],
                                                          &source->hints[i]));
        is_ahead = !is_ahead && run.random && test_random(run.random) % 2;
        if (!is_ahead)
            status = pull_all(deinterlacer, run, &out, result);
        test_picture_destroy(&in);
    }
    assert_ok(context, motioninterp_deinterlacer_flush(deinterlacer));
    require(pull_all(deinterlacer, run, &out, result) == MOTIONINTERP_END);
    assert_ok(context, motioninterp_deinterlacer_findings(deinterlacer, &result->findings));
    assert_ok(context, motioninterp_deinterlacer_timing(deinterlacer, &result->timing));
    motioninterp_deinterlacer_destroy(deinterlacer);
    test_picture_destroy(&out);
    return result;
}
