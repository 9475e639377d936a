#include <stdio.h>

#include "commands/commands.h"
#include "io/container.h"

static void print_devices(void)
{
    MotioninterpMessage error;
    uint32_t count = 0;
    if (motioninterp_device_count(&count, &error) != MOTIONINTERP_OK)
        printf("cuda:       not usable: %s\n", error.text);
    for (uint32_t i = 0; i < count; i++) {
        MotioninterpDeviceInfo device = MOTIONINTERP_DEVICE_INFO();
        if (motioninterp_device_info(i, &device, &error) != MOTIONINTERP_OK) {
            printf("cuda:       device %u is not usable: %s\n", i, error.text);
            continue;
        }
        printf("cuda:       device %u: %s, sm_%u, %u multiprocessors, %.1f GiB, driver for CUDA %u.%u\n", i,
               device.name, device.compute_capability, device.multiprocessors,
               (double)device.memory_bytes / (1 << 30), device.driver_version / 1000,
               device.driver_version % 1000 / 10);
    }
}

static bool print_cpu(CommonOptions common)
{
    common.context.backend = MOTIONINTERP_BACKEND_CPU;
    common.context.device = 0;
    MotioninterpContext *context = context_open(&common.context);
    if (!context)
        return false;
    printf("cpu:        %s\n", context_describe(context).name);
    motioninterp_context_destroy(context);
    return true;
}

static bool print_choice(const CommonOptions *common)
{
    MotioninterpContext *context = context_open(&common->context);
    if (!context)
        return false;
    const MotioninterpContextInfo info = context_describe(context);
    printf("in use:     %s: %s (%s)\n", context_backend_name(context), info.name, info.reason);
    motioninterp_context_destroy(context);
    return true;
}

bool command_info(int argc, char **argv)
{
    const Usage usage = {
        .synopsis = "info [options]",
        .description = "Lists the backends and devices, and says which one the other commands would use\n"
                       "with the same options, and why.\n",
        .examples = "  motioninterp info\n"
                    "  motioninterp info --backend cuda --device 1    # status 1 if it is not usable\n",
    };
    CommonOptions common = {0};
    arguments_parse(&usage, TAKES_BACKEND, &common, argc, argv);

    printf("version:    %s\n", motioninterp_version());
    printf("containers: %s\n", container_support());
    if (!print_cpu(common))
        return false;
    print_devices();
    return print_choice(&common);
}
