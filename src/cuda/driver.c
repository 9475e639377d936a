#include "cuda/driver.h"

#include <dlfcn.h>
#include <string.h>

#include "base/abi.h"
#include "cuda/image.h"

static const char library_name[] = "libcuda.so.1";

/* Kernels run on every driver of their toolkit's major version. */
static int needed_major(void)
{
    return mip_image_copy.toolkit_version / 1000;
}

static bool resolve(void *library, const char *symbol, void *entry)
{
    void *address = dlsym(library, symbol);
    memcpy(entry, &address, sizeof address);
    return address != NULL;
}

/* Returns the first function that the driver lacks, or NULL. */
static const char *resolve_all(MipDriver *driver)
{
    const char *missing = NULL;
#define RESOLVE(symbol, parameters)                                      \
    if (!resolve(driver->library, #symbol, &driver->symbol) && !missing) \
        missing = #symbol;
    MIP_CUDA_FUNCTIONS(RESOLVE)
#undef RESOLVE
    return missing;
}

MotioninterpStatus mip_driver_explain(const MipDriver *driver, const char *call, CUresult result,
                                      MotioninterpMessage *error)
{
    const MotioninterpStatus unavailable = MOTIONINTERP_ERR_UNAVAILABLE;
    const int major = driver->version / 1000, minor = driver->version % 1000 / 10;
    const int built = mip_image_copy.toolkit_version;
    switch (result) {
    case MIP_CU_STUB_LIBRARY:
        return mip_report(error, unavailable,
                          "the %s that was found is the toolkit's stub; take its folder out of the library "
                          "path and install an NVIDIA driver for CUDA %d or later",
                          library_name, needed_major());
    case MIP_CU_DRIVER_MISMATCH:
        return mip_report(error, unavailable,
                          "%s (CUDA %d.%d) and the NVIDIA kernel module are from different drivers; reboot "
                          "after a driver update, or reinstall a driver for CUDA %d or later",
                          library_name, major, minor, needed_major());
    case MIP_CU_NO_DEVICE:
        return mip_report(error, unavailable, "the NVIDIA driver (CUDA %d.%d) sees no GPU", major, minor);
    case MIP_CU_NO_BINARY_FOR_GPU:
        return mip_report(error, unavailable,
                          "this build has no code for this GPU; it has %s (rebuild with -Dgpu_archs)",
                          mip_image_copy.architectures);
    case MIP_CU_UNSUPPORTED_PTX:
        return mip_report(
            error, unavailable,
            "this GPU needs the kernels compiled from PTX, which takes a driver for CUDA %d.%d; "
            "the installed one is for CUDA %d.%d",
            built / 1000, built % 1000 / 10, major, minor);
    default:
        break;
    }
    const char *description = NULL;
    if (driver->cuGetErrorString(result, &description) != MIP_CU_SUCCESS || !description)
        description = "unknown error";
    return mip_report(error, MOTIONINTERP_ERR_DEVICE, "CUDA failed in %s: %s (error %u)", call, description,
                      result);
}

static MotioninterpStatus start(MipDriver *driver, MotioninterpMessage *error)
{
    const char *missing = resolve_all(driver);
    if (driver->cuDriverGetVersion && driver->cuDriverGetVersion(&driver->version) == MIP_CU_STUB_LIBRARY)
        return mip_driver_explain(driver, "cuDriverGetVersion", MIP_CU_STUB_LIBRARY, error);
    if (driver->version / 1000 < needed_major())
        return mip_report(error, MOTIONINTERP_ERR_UNAVAILABLE,
                          "the NVIDIA driver is too old: it runs CUDA %d.%d, and this build needs CUDA %d.0",
                          driver->version / 1000, driver->version % 1000 / 10, needed_major());
    if (missing)
        return mip_report(error, MOTIONINTERP_ERR_UNAVAILABLE, "%s lacks the function %s", library_name,
                          missing);

    CUresult result = driver->cuInit(0);
    if (result == MIP_CU_SUCCESS)
        result = driver->cuDeviceGetCount(&driver->device_count);
    if (result == MIP_CU_SUCCESS && driver->device_count == 0)
        result = MIP_CU_NO_DEVICE;
    if (result == MIP_CU_SUCCESS)
        return MOTIONINTERP_OK;
    (void)mip_driver_explain(driver, "cuInit", result, error);
    return MOTIONINTERP_ERR_UNAVAILABLE;
}

MotioninterpStatus mip_driver_open(MipDriver *driver, MotioninterpMessage *error)
{
    *driver = (MipDriver){0};
    if (!mip_image_copy.data)
        return mip_report(error, MOTIONINTERP_ERR_UNAVAILABLE, "this library was built without CUDA");
    /* A started driver has threads of its own, so its code must never be unmapped. */
    driver->library = dlopen(library_name, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    if (!driver->library)
        return mip_report(error, MOTIONINTERP_ERR_UNAVAILABLE,
                          "no NVIDIA driver was found (%s); one for CUDA %d or later is needed", dlerror(),
                          needed_major());
    const MotioninterpStatus status = start(driver, error);
    if (status != MOTIONINTERP_OK)
        mip_driver_close(driver);
    return status;
}

void mip_driver_close(MipDriver *driver)
{
    if (driver->library)
        dlclose(driver->library);
    driver->library = NULL;
}

MotioninterpStatus mip_driver_device(const MipDriver *driver, uint32_t index, CUdevice *device,
                                     MotioninterpMessage *error)
{
    if (index >= (uint32_t)driver->device_count)
        return mip_report(error, MOTIONINTERP_ERR_UNAVAILABLE, "there is no CUDA device %u; the last is %d",
                          index, driver->device_count - 1);
    const CUresult result = driver->cuDeviceGet(device, (int)index);
    return result ? mip_driver_explain(driver, "cuDeviceGet", result, error) : MOTIONINTERP_OK;
}

MotioninterpStatus mip_driver_describe(const MipDriver *driver, CUdevice device, MotioninterpDeviceInfo *info,
                                       MotioninterpMessage *error)
{
    *info = (MotioninterpDeviceInfo){.driver_version = (uint32_t)driver->version};
    int major = 0, minor = 0, multiprocessors = 0;
    size_t memory = 0;
    CUresult result = driver->cuDeviceGetName(info->name, sizeof info->name - 1, device);
    if (!result)
        result = driver->cuDeviceGetAttribute(&major, MIP_CU_CAPABILITY_MAJOR, device);
    if (!result)
        result = driver->cuDeviceGetAttribute(&minor, MIP_CU_CAPABILITY_MINOR, device);
    if (!result)
        result = driver->cuDeviceGetAttribute(&multiprocessors, MIP_CU_MULTIPROCESSORS, device);
    if (!result)
        result = driver->cuDeviceTotalMem_v2(&memory, device);
    info->compute_capability = (uint32_t)(10 * major + minor);
    info->multiprocessors = (uint32_t)multiprocessors;
    info->memory_bytes = memory;
    return result ? mip_driver_explain(driver, "describing the device", result, error) : MOTIONINTERP_OK;
}

MotioninterpStatus motioninterp_device_count(uint32_t *count, MotioninterpMessage *error)
{
    if (!count)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the place for the count is NULL");
    MipDriver driver;
    const MotioninterpStatus status = mip_driver_open(&driver, error);
    *count = status == MOTIONINTERP_OK ? (uint32_t)driver.device_count : 0;
    mip_driver_close(&driver);
    return status;
}

MotioninterpStatus motioninterp_device_info(uint32_t index, MotioninterpDeviceInfo *info,
                                            MotioninterpMessage *error)
{
    const MipStructType type = MIP_STRUCT_TYPE(MotioninterpDeviceInfo, name);
    MotioninterpStatus status = mip_struct_check(type, info, error);
    if (status != MOTIONINTERP_OK)
        return status;
    MipDriver driver;
    CUdevice device = 0;
    MotioninterpDeviceInfo ours;
    status = mip_driver_open(&driver, error);
    if (status == MOTIONINTERP_OK)
        status = mip_driver_device(&driver, index, &device, error);
    if (status == MOTIONINTERP_OK)
        status = mip_driver_describe(&driver, device, &ours, error);
    if (status == MOTIONINTERP_OK)
        mip_struct_write(type, info, &ours);
    mip_driver_close(&driver);
    return status == MOTIONINTERP_OK ? status : MOTIONINTERP_ERR_UNAVAILABLE;
}
