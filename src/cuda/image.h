/* A fatbin embedded in the library. The build defines mip_image_NAME for each entry of kernel_modules. */
#ifndef MIP_CUDA_IMAGE_H
#define MIP_CUDA_IMAGE_H

typedef struct MipImage {
    const void *data;          /* NULL in a build without CUDA */
    int toolkit_version;       /* 1000 * major + 10 * minor */
    const char *architectures; /* for messages */
} MipImage;

/* Every context loads it, so it also tells what the build has. */
extern const MipImage mip_image_copy;

#endif
