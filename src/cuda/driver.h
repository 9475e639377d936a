/* Opening libcuda.so.1 at run time, and putting its failures into words. */
#ifndef MIP_CUDA_DRIVER_H
#define MIP_CUDA_DRIVER_H

#include <motioninterp/context.h>

#include "cuda/api.h"

/* NOLINTNEXTLINE(bugprone-macro-parentheses): a declarator and its parameter list */
#define MIP_DRIVER_ENTRY(symbol, parameters) CUresult(*symbol) parameters;

typedef struct MipDriver {
    void *library;
    int version; /* 1000 * major + 10 * minor */
    int device_count;
    MIP_CUDA_FUNCTIONS(MIP_DRIVER_ENTRY)
} MipDriver;

/* Loads and starts the driver, or says with MOTIONINTERP_ERR_UNAVAILABLE why there is no usable GPU. */
MotioninterpStatus mip_driver_open(MipDriver *driver, MotioninterpMessage *error);
void mip_driver_close(MipDriver *driver);

/* The message and status for `call` having returned `result`. */
MotioninterpStatus mip_driver_explain(const MipDriver *driver, const char *call, CUresult result,
                                      MotioninterpMessage *error);

/* Checks the index and gives the device's handle. */
MotioninterpStatus mip_driver_device(const MipDriver *driver, uint32_t index, CUdevice *device,
                                     MotioninterpMessage *error);

MotioninterpStatus mip_driver_describe(const MipDriver *driver, CUdevice device, MotioninterpDeviceInfo *info,
                                       MotioninterpMessage *error);

#endif
