#include "base/abi.h"

#include <string.h>

/* No struct will grow beyond this, so a greater size is an uninitialised field. */
enum { GREATEST_SIZE = 4096 };

static uint32_t stated_size(const void *theirs)
{
    uint32_t size;
    memcpy(&size, theirs, sizeof size);
    return size;
}

MotioninterpStatus mip_struct_check(MipStructType type, const void *theirs, MotioninterpMessage *error)
{
    if (!theirs)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "the %s is NULL", type.name);
    const uint32_t size = stated_size(theirs);
    if (size < type.least_size || size > GREATEST_SIZE)
        return mip_report(error, MOTIONINTERP_ERR_ARGUMENT, "struct_size is %u; set it to sizeof(%s)", size,
                          type.name);
    return MOTIONINTERP_OK;
}

MotioninterpStatus mip_struct_read(MipStructType type, void *ours, const void *theirs,
                                   MotioninterpMessage *error)
{
    memset(ours, 0, type.size);
    const MotioninterpStatus status = mip_struct_check(type, theirs, error);
    if (status != MOTIONINTERP_OK)
        return status;
    const size_t size = stated_size(theirs);
    for (size_t i = type.size; i < size; i++) {
        if (((const uint8_t *)theirs)[i])
            return mip_report(error, MOTIONINTERP_ERR_ARGUMENT,
                              "byte %zu of the %s is set, a field that version %s does not have", i,
                              type.name, MOTIONINTERP_VERSION_STRING);
    }
    memcpy(ours, theirs, size < type.size ? size : type.size);
    const uint32_t our_size = (uint32_t)type.size;
    memcpy(ours, &our_size, sizeof our_size);
    return MOTIONINTERP_OK;
}

void mip_struct_write(MipStructType type, void *theirs, const void *ours)
{
    const uint32_t size = stated_size(theirs);
    memset(theirs, 0, size);
    memcpy(theirs, ours, size < type.size ? size : type.size);
    memcpy(theirs, &size, sizeof size);
}
