/* ADM on the CPU. A scale is cut into strips of rows. A thread takes each row of its strip through all the
 * steps while it is in the cache, so only the approximation band is ever stored whole. */
#include "adm/backend.h"
#include "adm/dsp.h"

/* A strip repeats a row above and below it, which costs too much in shorter ones. Several strips for each
 * thread even out their speeds. */
enum { LEAST_STRIP_ROWS = 8, STRIPS_PER_THREAD = 2 };

/* A row is scored once the one below it has cast its mask. */
enum { KEPT_MASKS = 3, KEPT_PARTS = 2 };

/* One thread's rows and sums. Aligned so that no two threads write to one cache line. */
typedef struct Workspace {
    _Alignas(64) int32_t *columns[MIP_ADM_FILTERS];
    int32_t *unused_approximation;
    MipAdmBandRows details[MIP_ADM_PICTURES];
    MipAdmBandRows parts[KEPT_PARTS][MIP_ADM_PARTS];
    MipAdmMaskRow masks[KEPT_MASKS][MIP_ADM_PARTS]; /* over each part, so cast by the other */
    MipAdmSums sums;
} Workspace;

typedef struct Cpu {
    MotioninterpContext *context;
    const MipAdmPlan *plan;
    MipAdmPyramid pyramid;
    MipBuffer memory;
    MipAdmDsp dsp[MIP_ADM_SCALES];
    MipAdmPairSums *slots;
    Workspace workspaces[]; /* one for each thread */
} Cpu;

typedef struct Sweep {
    const MipAdmScale *scale;
    const MipAdmDsp *dsp;
    const MipPlane *inputs, *approximations;
    Workspace *workspaces;
    int parts, strips;
} Sweep;

static void transform_row(const Sweep *sweep, Workspace *workspace, int y, bool owned)
{
    for (int picture = 0; picture < MIP_ADM_PICTURES; picture++) {
        const MipPlane approximation = sweep->approximations[picture];
        MipAdmTransform rows = {
            .columns = {workspace->columns[MIP_ADM_LOW], workspace->columns[MIP_ADM_HIGH]},
            .approximation = owned && approximation.data ? (int32_t *)(void *)mip_row(approximation, y)
                                                         : workspace->unused_approximation,
            .details = workspace->details[picture]};
        for (int i = 0; i < MIP_ADM_TAPS; i++)
            rows.inputs[i] =
                mip_row(sweep->inputs[picture], mip_adm_fold(2 * y - 1 + i, sweep->scale->y.input_size));
        sweep->dsp->transform(sweep->scale, &rows);
    }
}

static void mask_row(const Sweep *sweep, Workspace *workspace, int y)
{
    const MipAdmAxis *x = &sweep->scale->x;
    const MipAdmBandRows *parts = workspace->parts[y % KEPT_PARTS];
    sweep->dsp->decouple(sweep->scale, workspace->details, parts);
    for (int part = 0; part < sweep->parts; part++) {
        const MipAdmMaskRow mask = workspace->masks[y % KEPT_MASKS][part];
        sweep->dsp->cast_mask(sweep->scale, &parts[MIP_ADM_ADDITIVE - part], mask);
        mask.spread[x->scored.first - 1] = mask.spread[mip_adm_fold(x->scored.first - 1, x->size)];
        mask.spread[x->scored.end] = mask.spread[mip_adm_fold(x->scored.end, x->size)];
    }
}

static void add_row(const Sweep *sweep, Workspace *workspace, int kind, const uint64_t row[MIP_ADM_BANDS])
{
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        workspace->sums.of[kind][band] += mip_adm_round_row(sweep->scale, kind, row[band]);
}

static void score_energy(const Sweep *sweep, Workspace *workspace)
{
    uint64_t row[MIP_ADM_BANDS];
    sweep->dsp->sum_energy(sweep->scale, &workspace->details[MIP_ADM_REFERENCE], row);
    add_row(sweep, workspace, MIP_ADM_ENERGY, row);
}

static void score_parts(const Sweep *sweep, Workspace *workspace, int y)
{
    for (int part = 0; part < sweep->parts; part++) {
        MipAdmMaskRow masks[KEPT_MASKS];
        for (int i = 0; i < KEPT_MASKS; i++)
            masks[i] = workspace->masks[mip_adm_fold(y - 1 + i, sweep->scale->y.size) % KEPT_MASKS][part];
        uint64_t row[MIP_ADM_BANDS];
        sweep->dsp->sum_excess(sweep->scale, &workspace->parts[y % KEPT_PARTS][part], masks, row);
        add_row(sweep, workspace, part, row);
    }
}

static void run_strip(const void *args, int strip, int worker)
{
    const Sweep *sweep = args;
    Workspace *workspace = &sweep->workspaces[worker];
    const MipAdmAxis *axis = &sweep->scale->y;
    const int rows = axis->needed.end - axis->needed.first;
    const MipAdmSpan owned = {axis->needed.first + rows * strip / sweep->strips,
                              axis->needed.first + rows * (strip + 1) / sweep->strips};
    const MipAdmSpan scored = {mip_max(owned.first, axis->scored.first),
                               mip_min(owned.end, axis->scored.end)};
    const int end = mip_min(owned.end + 1, axis->needed.end);
    for (int y = mip_max(owned.first - 1, axis->needed.first); y < end; y++) {
        transform_row(sweep, workspace, y, mip_adm_within(owned, y));
        if (mip_adm_within(axis->masking, y))
            mask_row(sweep, workspace, y);
        if (mip_adm_within(scored, y))
            score_energy(sweep, workspace);
        if (mip_adm_within(scored, y - 1))
            score_parts(sweep, workspace, y - 1);
    }
    if (mip_adm_within(scored, axis->size - 1))
        score_parts(sweep, workspace, axis->size - 1);
}

static MipAdmSums take_sums(Workspace *workspaces, int threads)
{
    MipAdmSums total = {0};
    for (int i = 0; i < threads; i++) {
        for (int kind = 0; kind < MIP_ADM_SUM_KINDS; kind++) {
            for (int band = 0; band < MIP_ADM_BANDS; band++)
                total.of[kind][band] += workspaces[i].sums.of[kind][band];
        }
        workspaces[i].sums = (MipAdmSums){0};
    }
    return total;
}

static void start(void *state, int slot, const MipPlane luma[MIP_ADM_PICTURES])
{
    Cpu *cpu = state;
    const int threads = mip_pool_threads(cpu->context->pool);
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        const MipAdmScale *scale = &cpu->plan->scales[i];
        const int rows = scale->y.needed.end - scale->y.needed.first;
        const Sweep sweep = {
            .scale = scale,
            .dsp = &cpu->dsp[i],
            .inputs = i ? cpu->pyramid.planes[i - 1] : luma,
            .approximations = cpu->pyramid.planes[i],
            .workspaces = cpu->workspaces,
            .parts = cpu->plan->parts,
            .strips = threads == 1 ? 1 : mip_clamp(rows / LEAST_STRIP_ROWS, 1, threads * STRIPS_PER_THREAD)};
        mip_pool_run(cpu->context->pool, run_strip, &sweep, sweep.strips);
        cpu->slots[slot].scales[i] = take_sums(cpu->workspaces, threads);
    }
}

static const MipAdmPairSums *finish(void *state, int slot)
{
    const Cpu *cpu = state;
    return &cpu->slots[slot];
}

/* With room for the folded indices on both sides. */
static int32_t *carve_row(MipCarver *carver, int size)
{
    enum { MARGIN = 32 };
    uint8_t *piece = mip_carve(carver, MARGIN + (size_t)size * sizeof(int32_t) + MARGIN);
    return piece ? (int32_t *)(void *)(piece + MARGIN) : NULL;
}

static MipAdmBandRows carve_bands(MipCarver *carver, int size)
{
    MipAdmBandRows rows;
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        rows.of[band] = carve_row(carver, size);
    return rows;
}

static void lay_out_workspace(Workspace *workspace, MipCarver *carver, const MipAdmAxis *widest)
{
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++)
        workspace->columns[filter] = carve_row(carver, widest->input_size);
    workspace->unused_approximation = carve_row(carver, widest->size);
    for (int picture = 0; picture < MIP_ADM_PICTURES; picture++)
        workspace->details[picture] = carve_bands(carver, widest->size);
    for (int part = 0; part < MIP_ADM_PARTS; part++) {
        for (int i = 0; i < KEPT_PARTS; i++)
            workspace->parts[i][part] = carve_bands(carver, widest->size);
        for (int i = 0; i < KEPT_MASKS; i++) {
            workspace->masks[i][part].spread = carve_row(carver, widest->size);
            workspace->masks[i][part].centre = carve_row(carver, widest->size);
        }
    }
}

static void lay_out(void *owner, MipCarver *carver)
{
    Cpu *cpu = owner;
    for (int i = 0; i < mip_pool_threads(cpu->context->pool); i++)
        lay_out_workspace(&cpu->workspaces[i], carver, &cpu->plan->scales[0].x);
    cpu->pyramid = mip_adm_carve_pyramid(carver, cpu->plan);
}

static MotioninterpStatus create(MotioninterpContext *context, const MipAdmPlan *plan, int slots,
                                 void **state)
{
    Cpu *cpu = *state =
        mip_alloc(context, sizeof *cpu + (size_t)mip_pool_threads(context->pool) * sizeof *cpu->workspaces);
    if (!cpu)
        return MOTIONINTERP_ERR_MEMORY;
    cpu->context = context;
    cpu->plan = plan;
    for (int i = 0; i < MIP_ADM_SCALES; i++) {
        const MipAdmSpan scored = plan->scales[i].x.scored;
        cpu->dsp[i] =
            mip_adm_dsp(scored.end - scored.first >= MIP_ADM_LEAST_SIMD_COLUMNS ? context->cpu_level
                                                                                : MOTIONINTERP_CPU_SCALAR);
    }
    cpu->slots = mip_alloc(context, (size_t)slots * sizeof *cpu->slots);
    return cpu->slots ? mip_buffer_carve(context, lay_out, cpu, &cpu->memory) : MOTIONINTERP_ERR_MEMORY;
}

static void destroy(void *state)
{
    Cpu *cpu = state;
    mip_buffer_free(cpu->context, &cpu->memory);
    mip_free(cpu->slots);
    mip_free(cpu);
}

const MipAdmBackend mip_adm_cpu = {create, destroy, start, finish};
