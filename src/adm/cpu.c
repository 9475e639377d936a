/* ADM on the CPU. A scale is cut into strips of rows. A thread takes each row of its strip through all the
 * steps while it is in the cache, so only the approximation band is ever stored whole. */
#include "adm/backend.h"
#include "adm/rows.h"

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
    uint8_t *pyramid_memory, *row_memory;
    Workspace *workspaces;
    MipAdmPairSums *slots;
} Cpu;

typedef struct Pass {
    const MipAdmScale *scale;
    const MipAdmRowFunctions *functions;
    const MipPlane *inputs, *approximations;
    Workspace *workspaces;
    int parts, strips;
} Pass;

static void transform_row(const Pass *pass, Workspace *workspace, int y, bool owned)
{
    for (int picture = 0; picture < MIP_ADM_PICTURES; picture++) {
        const MipPlane approximation = pass->approximations[picture];
        MipAdmTransform rows = {
            .columns = {workspace->columns[MIP_ADM_LOW], workspace->columns[MIP_ADM_HIGH]},
            .approximation = owned && approximation.data ? (int32_t *)(void *)mip_row(approximation, y)
                                                         : workspace->unused_approximation,
            .details = workspace->details[picture]};
        for (int i = 0; i < MIP_ADM_TAPS; i++)
            rows.inputs[i] =
                mip_row(pass->inputs[picture], mip_adm_fold(2 * y - 1 + i, pass->scale->y.input_size));
        pass->functions->transform(pass->scale, &rows);
    }
}

static void mask_row(const Pass *pass, Workspace *workspace, int y)
{
    const MipAdmAxis *x = &pass->scale->x;
    const MipAdmBandRows *parts = workspace->parts[y % KEPT_PARTS];
    pass->functions->decouple(pass->scale, workspace->details, parts);
    for (int part = 0; part < pass->parts; part++) {
        const MipAdmMaskRow mask = workspace->masks[y % KEPT_MASKS][part];
        pass->functions->cast_mask(pass->scale, &parts[MIP_ADM_ADDITIVE - part], mask);
        mask.spread[x->scored.first - 1] = mask.spread[mip_adm_fold(x->scored.first - 1, x->size)];
        mask.spread[x->scored.end] = mask.spread[mip_adm_fold(x->scored.end, x->size)];
    }
}

static void add_row(const Pass *pass, Workspace *workspace, int kind, const uint64_t row[MIP_ADM_BANDS])
{
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        workspace->sums.of[kind][band] += mip_adm_round_row(pass->scale, kind, row[band]);
}

static void score_energy(const Pass *pass, Workspace *workspace)
{
    uint64_t row[MIP_ADM_BANDS];
    pass->functions->sum_energy(pass->scale, &workspace->details[MIP_ADM_REFERENCE], row);
    add_row(pass, workspace, MIP_ADM_ENERGY, row);
}

static void score_parts(const Pass *pass, Workspace *workspace, int y)
{
    for (int part = 0; part < pass->parts; part++) {
        MipAdmMaskRow masks[KEPT_MASKS];
        for (int i = 0; i < KEPT_MASKS; i++)
            masks[i] = workspace->masks[mip_adm_fold(y - 1 + i, pass->scale->y.size) % KEPT_MASKS][part];
        uint64_t row[MIP_ADM_BANDS];
        pass->functions->sum_excess(pass->scale, &workspace->parts[y % KEPT_PARTS][part], masks, row);
        add_row(pass, workspace, part, row);
    }
}

static void run_strip(const void *args, int strip, int worker)
{
    const Pass *pass = args;
    Workspace *workspace = &pass->workspaces[worker];
    const MipAdmAxis *axis = &pass->scale->y;
    const int rows = axis->needed.end - axis->needed.first;
    const MipAdmSpan owned = {axis->needed.first + rows * strip / pass->strips,
                              axis->needed.first + rows * (strip + 1) / pass->strips};
    const MipAdmSpan scored = {mip_max(owned.first, axis->scored.first),
                               mip_min(owned.end, axis->scored.end)};
    const int end = mip_min(owned.end + 1, axis->needed.end);
    for (int y = mip_max(owned.first - 1, axis->needed.first); y < end; y++) {
        transform_row(pass, workspace, y, mip_adm_within(owned, y));
        if (mip_adm_within(axis->masking, y))
            mask_row(pass, workspace, y);
        if (mip_adm_within(scored, y))
            score_energy(pass, workspace);
        if (mip_adm_within(scored, y - 1))
            score_parts(pass, workspace, y - 1);
    }
    if (mip_adm_within(scored, axis->size - 1))
        score_parts(pass, workspace, axis->size - 1);
}

static const MipAdmRowFunctions *row_functions(MotioninterpCpuLevel level, const MipAdmScale *scale)
{
#ifdef MIP_HAVE_AVX2
    if (level >= MOTIONINTERP_CPU_AVX2 &&
        scale->x.scored.end - scale->x.scored.first >= MIP_ADM_AVX2_LEAST_COLUMNS)
        return &mip_adm_rows_avx2;
#endif
    (void)level;
    (void)scale;
    return &mip_adm_rows_c;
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
        const Pass pass = {
            .scale = scale,
            .functions = row_functions(cpu->context->cpu_level, scale),
            .inputs = i ? cpu->pyramid.planes[i - 1] : luma,
            .approximations = cpu->pyramid.planes[i],
            .workspaces = cpu->workspaces,
            .parts = cpu->plan->parts,
            .strips = threads == 1 ? 1 : mip_clamp(rows / LEAST_STRIP_ROWS, 1, threads * STRIPS_PER_THREAD)};
        mip_pool_run(cpu->context->pool, run_strip, &pass, pass.strips);
        cpu->slots[slot].scales[i] = take_sums(cpu->workspaces, threads);
    }
}

static const MipAdmPairSums *finish(void *state, int slot)
{
    const Cpu *cpu = state;
    return &cpu->slots[slot];
}

/* Hands out rows of memory; with a NULL `base` it only measures. */
typedef struct Arena {
    uint8_t *base;
    size_t used;
} Arena;

/* With room for the folded indices on both sides. */
static int32_t *take_row(Arena *arena, int size)
{
    enum { MARGIN = 32 };
    const size_t offset = arena->used + MARGIN;
    arena->used = mip_align(offset + (size_t)size * sizeof(int32_t) + MARGIN, 64);
    return arena->base ? (int32_t *)(void *)(arena->base + offset) : NULL;
}

static MipAdmBandRows take_bands(Arena *arena, int size)
{
    MipAdmBandRows rows;
    for (int band = 0; band < MIP_ADM_BANDS; band++)
        rows.of[band] = take_row(arena, size);
    return rows;
}

static void lay_out_workspace(Workspace *workspace, Arena *arena, const MipAdmAxis *widest)
{
    for (int filter = 0; filter < MIP_ADM_FILTERS; filter++)
        workspace->columns[filter] = take_row(arena, widest->input_size);
    workspace->unused_approximation = take_row(arena, widest->size);
    for (int picture = 0; picture < MIP_ADM_PICTURES; picture++)
        workspace->details[picture] = take_bands(arena, widest->size);
    for (int part = 0; part < MIP_ADM_PARTS; part++) {
        for (int i = 0; i < KEPT_PARTS; i++)
            workspace->parts[i][part] = take_bands(arena, widest->size);
        for (int i = 0; i < KEPT_MASKS; i++) {
            workspace->masks[i][part].spread = take_row(arena, widest->size);
            workspace->masks[i][part].centre = take_row(arena, widest->size);
        }
    }
}

static size_t lay_out_workspaces(Cpu *cpu)
{
    Arena arena = {.base = cpu->row_memory};
    for (int i = 0; i < mip_pool_threads(cpu->context->pool); i++)
        lay_out_workspace(&cpu->workspaces[i], &arena, &cpu->plan->scales[0].x);
    return arena.used;
}

static MotioninterpStatus init(void *state, MotioninterpContext *context, const MipAdmPlan *plan, int slots)
{
    Cpu *cpu = state;
    cpu->context = context;
    cpu->plan = plan;
    cpu->slots = mip_alloc(context, (size_t)slots * sizeof *cpu->slots);
    cpu->workspaces = mip_alloc(context, (size_t)mip_pool_threads(context->pool) * sizeof *cpu->workspaces);
    if (!cpu->slots || !cpu->workspaces)
        return MOTIONINTERP_ERR_MEMORY;
    cpu->row_memory = mip_alloc(context, lay_out_workspaces(cpu));
    cpu->pyramid_memory = mip_alloc(context, mip_adm_pyramid_lay_out(plan, NULL, &cpu->pyramid));
    if (!cpu->row_memory || !cpu->pyramid_memory)
        return MOTIONINTERP_ERR_MEMORY;
    lay_out_workspaces(cpu);
    mip_adm_pyramid_lay_out(plan, cpu->pyramid_memory, &cpu->pyramid);
    return MOTIONINTERP_OK;
}

static void release(void *state)
{
    Cpu *cpu = state;
    mip_free(cpu->pyramid_memory);
    mip_free(cpu->row_memory);
    mip_free(cpu->workspaces);
    mip_free(cpu->slots);
}

const MipAdmBackend mip_adm_cpu_backend = {sizeof(Cpu), init, release, start, finish};
