/* Every job takes its CPU tables at its context's level, and SIMD replaces every entry of them. */
#include <string.h>

#include "adm/dsp.h"
#include "deinterlace/dsp.h"
#include "deinterlace/filler/dsp.h"
#include "demosaic/dsp.h"
#include "denoise/dsp.h"
#include "enhance/dsp.h"
#include "flow/dsp.h"
#include "interpolate/dsp.h"
#include "motion/dsp.h"
#include "search/dsp.h"
#include "tests/core/jobs.h"
#include "tests/support/dsp.h"
#include "tests/support/wrap.h"
#include "window/dsp.h"

/* That all these headers compile together also shows that no two folders use one name for two things. */
#include "adm/backend.h"
#include "deinterlace/deinterlacer.h"
#include "demosaic/backend.h"
#include "denoise/stages.h"
#include "enhance/auto_contrast.h"
#include "enhance/backend.h"
#include "enhance/queue.h"
#include "flow/dense.h"
#include "interpolate/timeline.h"
#include "search/schedule.h"

#define SHARED_TABLES(X) X(frame, Frame) X(motion, Motion) X(warp, Warp)
#define JOB_TABLES(X) \
    X(adm, Adm) X(demosaic, Demosaic) X(flow, Flow) X(interpolate, Interpolate) X(search, Search)
#define RESTORING_TABLES(X) X(denoise, Denoise) X(enhance, Enhance) X(filler, Filler) X(matcher, Matcher)
#define TABLES(X) SHARED_TABLES(X) JOB_TABLES(X) RESTORING_TABLES(X)

#define SPY(name, Name)                                                   \
    static MotioninterpCpuLevel highest_##name;                           \
    WRAP(Mip##Name##Dsp, mip_##name##_dsp, (MotioninterpCpuLevel level))  \
    {                                                                     \
        highest_##name = level > highest_##name ? level : highest_##name; \
        return real_mip_##name##_dsp(level);                              \
    }
TABLES(SPY)

static void create_all_jobs(MotioninterpContext *context)
{
    for (const TestJobKind *kind = test_job_kinds; kind->name; kind++) {
        TestJob job;
        assert_ok(context, test_job_open(&job, kind, context, MOTIONINTERP_MEMORY_HOST));
        test_job_close(&job);
    }
}

static void jobs_take_the_tables_of_their_level(void **state)
{
    (void)state;
    MotioninterpContext *const contexts[] = {reference_context(), test_context()};
    for (size_t i = 0; i < MIP_COUNT(contexts); i++) {
        create_all_jobs(contexts[i]);
#define CHECK_LEVEL(name, Name) assert_int_equal(highest_##name, contexts[i]->cpu_level);
        TABLES(CHECK_LEVEL)
    }
}

static void assert_all_differ(const void *a, const void *b, size_t size)
{
    for (size_t at = 0; at < size; at += sizeof(MipPassRow))
        assert_memory_not_equal((const char *)a + at, (const char *)b + at, sizeof(MipPassRow));
}

static void simd_replaces_every_entry(void **state)
{
    (void)state;
    const MotioninterpCpuLevel level = test_simd_level();
#define CHECK_ENTRIES(name, Name)                                                  \
    const Mip##Name##Dsp name[] = {real_mip_##name##_dsp(MOTIONINTERP_CPU_SCALAR), \
                                   real_mip_##name##_dsp(level)};                  \
    assert_all_differ(name, (name) + 1, sizeof *(name));
    TABLES(CHECK_ENTRIES)
}

static void avx512_replaces_its_entries(void **state)
{
    (void)state;
    if (test_context()->cpu_level < MOTIONINTERP_CPU_AVX512) {
        print_message("this processor or build has no AVX-512\n");
        skip();
    }
    assert_true(real_mip_interpolate_dsp(MOTIONINTERP_CPU_AVX512).draw_spans !=
                real_mip_interpolate_dsp(MOTIONINTERP_CPU_AVX2).draw_spans);
    assert_true(mip_network_dsp(MOTIONINTERP_CPU_AVX512).convolve !=
                mip_network_dsp(MOTIONINTERP_CPU_AVX2).convolve);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest dispatch[] = {
        cmocka_unit_test(jobs_take_the_tables_of_their_level),
        cmocka_unit_test(simd_replaces_every_entry),
        cmocka_unit_test(avx512_replaces_its_entries),
    };
    return RUN_SUITE(dispatch, argc, argv);
}
