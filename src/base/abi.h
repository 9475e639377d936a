/* Reading and writing the public structs that begin with their size. */
#ifndef MIP_BASE_ABI_H
#define MIP_BASE_ABI_H

#include "base/message.h"

/* The size of a struct up to and including `field`. With the last field of its first release, this is
 * the least size that a caller can have. */
#define MIP_SIZE_THROUGH(Type, field) (offsetof(Type, field) + sizeof(__typeof__(((Type *)0)->field)))

typedef struct MipStructType {
    const char *name;
    size_t least_size;
    size_t size;
} MipStructType;

#define MIP_STRUCT_TYPE(Type, last_field_of_first_release) \
    ((MipStructType){#Type, MIP_SIZE_THROUGH(Type, last_field_of_first_release), sizeof(Type)})

/* Copies the caller's struct over a zeroed `ours`. Refuses NULL, an impossible size, and non-zero bytes
 * that this version does not know. */
MotioninterpStatus mip_struct_read(MipStructType type, void *ours, const void *theirs,
                                   MotioninterpMessage *error);

/* Checks a struct that the library only fills in: not NULL, and of a possible size. */
MotioninterpStatus mip_struct_check(MipStructType type, const void *theirs, MotioninterpMessage *error);

/* Fills a checked struct, keeping its size field. Fields that this version lacks become zero. */
void mip_struct_write(MipStructType type, void *theirs, const void *ours);

#endif
