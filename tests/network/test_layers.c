/* Every kind of layer against its definition, with weights at their limit and activations at both ends. */
#include <string.h>

#include "core/staging.h"
#include "kernels/network/definition.h"
#include "network/network.h"
#include "tests/support/dsp.h"

static TestRandom generator = {11};

typedef struct Bench {
    MipLayerShape shape;
    MipVector cells; /* of the input */
    MipConvolveArgs args;
} Bench;

static void lay_out(void *owner, MipCarver *carver)
{
    Bench *bench = owner;
    const MipLayerShape shape = bench->shape;
    const MipVector made = mip_scale(bench->cells, shape.spreads ? 2 : 1, shape.stride - 1);
    bench->args = (MipConvolveArgs){0};
    bench->args.layer = mip_carve_layer(carver, shape);
    bench->args.in = mip_carve_tensor(carver, bench->cells, shape.inputs);
    bench->args.out = mip_carve_tensor(carver, made, shape.outputs);
    bench->args.needless = mip_carve(carver, sizeof(bool));
}

/* In odd rounds each half of an output's weights has one sign, and sums to the limit. */
static void fill_weights(MipWeights *weights, int round)
{
    for (int half = 0; half < 2 * MIP_GROUP; half++) {
        int room[2] = {MIP_WEIGHT_SUM_LIMIT, MIP_WEIGHT_SUM_LIMIT};
        const int only_sign = test_random_range(&generator, 0, 1);
        for (int i = 0; i < MIP_GROUP / 2; i++) {
            const int negative = round % 2 ? only_sign : test_random_range(&generator, 0, 1);
            const int size =
                mip_min(test_random_range(&generator, round % 2 ? 40 : 0, INT8_MAX), room[negative]);
            room[negative] -= size;
            weights->at[i / 2][half / 2][half % 2 * 2 + i % 2] = (int8_t)(negative ? -size : size);
        }
    }
}

static void fill_tensor(MipTensor tensor, int groups, int round)
{
    for (int i = 0; i < groups * tensor.rows; i++) {
        uint8_t *row = mip_tensor_at(tensor, i / tensor.rows, 0, i % tensor.rows);
        for (int x = 0; x < tensor.columns * MIP_GROUP; x++) {
            const int value = test_random_range(&generator, 0, MIP_MOST_ACTIVE);
            row[x] = (uint8_t)(round % 2 ? (value > 8) * MIP_MOST_ACTIVE : value);
        }
    }
}

static void fill(const Bench *bench, int round)
{
    const MipLayerShape shape = bench->shape;
    for (int index = 0; index < mip_filter_count(shape); index++) {
        MipFilter *filter = (MipFilter *)mip_filter(bench->args.layer, index);
        for (int i = 0; i < MIP_GROUP; i++) {
            filter->shifts[i] = test_random_range(&generator, i ? 7 : 0, 12);
            filter->biases[i] = test_random_range(&generator, -20, 100) * (1 << filter->shifts[i]);
        }
        for (int i = 0; i < shape.side * shape.side * shape.inputs; i++)
            fill_weights((MipWeights *)mip_filter_weights(filter) + i, round);
    }
    fill_tensor(bench->args.in, shape.inputs, round);
    fill_tensor(bench->args.out, shape.outputs, 0);
}

static void apply_definition(const MipConvolveArgs *args)
{
    const MipVector size = mip_convolved_size(args);
    for (int index = 0; index < mip_filter_count(args->layer.shape); index++) {
        for (int i = 0; i < size.x * size.y * MIP_GROUP; i++) {
            const int x = i / MIP_GROUP % size.x, y = i / MIP_GROUP / size.x;
            mip_convolved_at(args, index, x, y)[i % MIP_GROUP] =
                (uint8_t)mip_convolved_channel(args, index, x, y, i % MIP_GROUP);
        }
    }
}

/* All memory is compared, so a write into a tensor's border shows too. */
static void check_layer(MotioninterpContext *context, Bench bench, int round, bool needless)
{
    MipCarver measure = {0};
    lay_out(&bench, &measure);
    const size_t size = measure.used;
    uint8_t *expected = mip_alloc(context, size), *got = mip_alloc(context, size);
    require(expected && got);
    lay_out(&bench, &(MipCarver){.base = expected});
    fill(&bench, round);
    *(bool *)bench.args.needless = needless;

    MipBuffer buffer;
    assert_ok(context, mip_enter(context));
    assert_ok(context, mip_buffer_copy_of(context, expected, size, &buffer));
    if (!needless)
        apply_definition(&bench.args);
    lay_out(&bench, &(MipCarver){.base = buffer.data});
    const MipConvolver convolver = mip_convolver(context);
    mip_convolve(&convolver, &bench.args);
    const MipRegion to = mip_array_region(got, size, MOTIONINTERP_MEMORY_HOST),
                    from = mip_array_region(buffer.data, size,
                                            context->cuda ? MOTIONINTERP_MEMORY_DEVICE
                                                          : MOTIONINTERP_MEMORY_HOST);
    mip_region_copy(context, &to, &from);
    mip_buffer_free(context, &buffer);
    assert_ok(context, mip_leave(context, MOTIONINTERP_OK));
    assert_true(memcmp(got, expected, size) == 0);
    mip_free(got);
    mip_free(expected);
}

static void each_kind_of_layer_follows_its_definition(void **state)
{
    (void)state;
    static const MipLayerShape shapes[] = {
        {6, 2, 1, 1},
        {3, 2, 3, 1},
        {2, 3, 3, 2},
        {1, 1, 3, 1, .adds = true},
        {2, 2, 1, 1, .spreads = true, .adds = true},
    };
    for (int round = 0; round < 6 * (int)MIP_COUNT(shapes); round++) {
        const MipLayerShape shape = shapes[round % (int)MIP_COUNT(shapes)];
        const MipVector cells =
            mip_vector(test_random_range(&generator, 1, 18), test_random_range(&generator, 1, 9));
        const Bench bench = {shape, mip_times(cells, shape.stride)};
        check_layer(test_context(), bench, round, false);
        check_layer(reference_context(), bench, round, false);
    }
}

static void a_needless_layer_writes_nothing(void **state)
{
    (void)state;
    check_layer(test_context(), (Bench){{1, 1, 3, 1}, {9, 5}}, 0, true);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest layers[] = {
        cmocka_unit_test(each_kind_of_layer_follows_its_definition),
        cmocka_unit_test(a_needless_layer_writes_nothing),
    };
    return RUN_SUITE(layers, argc, argv);
}
