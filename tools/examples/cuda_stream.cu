// A CUDA runtime application. Its own kernels render the source frames and check the results, on its own
// stream; no picture touches host memory, and the host waits only once, for the verdict.
// With --own-context it works in a non-primary context, as FFmpeg does.
#include <cuda.h>
#include <cuda_runtime.h>
#include <dlfcn.h>
#include <motioninterp/motioninterp.h>

#include <cstdio>
#include <cstdlib>
#include <cstring>

constexpr int WIDTH = 1280, HEIGHT = 720, FRAMES = 30, PAN = 8, MARGIN = 64, EXIT_SKIPPED = 77;

// The scene, `shift` pixels into a pan: random grey levels every 8 pixels, joined linearly.
__device__ int scene(int x, int y, int shift)
{
    x += shift;
    int sum = 0;
    for (int corner = 0; corner < 4; corner++) {
        const int right = corner % 2, down = corner / 2;
        unsigned hash = (x / 8 + right) * 0x9e3779b1u ^ (y / 8 + down) * 0x85ebca6bu;
        hash = (hash ^ hash >> 15) * 0xc2b2ae35u;
        sum += (hash >> 24) * (right ? x % 8 : 8 - x % 8) * (down ? y % 8 : 8 - y % 8);
    }
    return sum / 64;
}

__global__ void render(uint8_t *frame, size_t pitch, int shift)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    frame[y * pitch + x] = scene(x, y, shift);
}

__global__ void count_wrong_pixels(const uint8_t *frame, size_t pitch, int shift, unsigned *wrong)
{
    const int x = blockIdx.x * blockDim.x + threadIdx.x, y = blockIdx.y;
    if (x >= MARGIN && x < WIDTH - MARGIN && abs(frame[y * pitch + x] - scene(x, y, shift)) > 4)
        atomicAdd(wrong, 1);
}

static void fail(const char *message)
{
    std::fprintf(stderr, "%s\n", message);
    std::exit(EXIT_FAILURE);
}

static void check(cudaError_t error)
{
    if (error != cudaSuccess)
        fail(cudaGetErrorString(error));
}

static MotioninterpStatus check(MotioninterpContext *context, MotioninterpStatus status)
{
    if (status < 0)
        fail(motioninterp_context_error(context));
    return status;
}

// The runtime adopts whichever context is current. The driver is looked up, not linked, so that this
// program starts on machines without one.
static CUcontext enter_own_context()
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW);
    const auto create =
        reinterpret_cast<CUresult (*)(CUcontext *, unsigned, CUdevice)>(dlsym(driver, "cuCtxCreate_v2"));
    CUcontext context = nullptr;
    if (!create || create(&context, 0, 0) != CUDA_SUCCESS)
        fail("cannot create a CUDA context");
    return context;
}

static MotioninterpPicture device_picture()
{
    MotioninterpPicture picture{};
    picture.struct_size = sizeof picture;
    picture.format = MOTIONINTERP_FORMAT_GRAY;
    picture.width = WIDTH;
    picture.height = HEIGHT;
    picture.memory = MOTIONINTERP_MEMORY_DEVICE;
    size_t pitch = 0;
    check(cudaMallocPitch(&picture.data[0], &pitch, WIDTH, HEIGHT));
    picture.stride[0] = pitch;
    return picture;
}

static MotioninterpInterpolator *make_doubler(MotioninterpContext *context)
{
    MotioninterpInterpolatorOptions options{};
    options.struct_size = sizeof options;
    options.format = MOTIONINTERP_FORMAT_GRAY;
    options.width = WIDTH;
    options.height = HEIGHT;
    options.input_rate = {30, 1};
    options.output_rate = {60, 1};
    MotioninterpInterpolator *interpolator = nullptr;
    check(context, motioninterp_interpolator_create(context, &options, &interpolator));
    return interpolator;
}

// Returns the number of frames. One buffer serves each direction: the stream keeps its uses in order.
static int convert(MotioninterpContext *context, cudaStream_t stream, unsigned *wrong)
{
    MotioninterpInterpolator *interpolator = make_doubler(context);
    const MotioninterpPicture in = device_picture(), out = device_picture();
    const dim3 block(128), grid(WIDTH / 128, HEIGHT);
    int made = 0;
    for (int n = 0; n <= FRAMES; n++) {
        if (n < FRAMES) {
            render<<<grid, block, 0, stream>>>(static_cast<uint8_t *>(in.data[0]), in.stride[0], n * PAN);
            check(context, motioninterp_interpolator_push(interpolator, &in, n, nullptr));
        } else {
            check(context, motioninterp_interpolator_flush(interpolator));
        }
        for (; check(context, motioninterp_interpolator_pull(interpolator, &out, nullptr)) == MOTIONINTERP_OK;
             made++) {
            const int shift = made < 2 * FRAMES - 1 ? made * PAN / 2 : (FRAMES - 1) * PAN; // the last is held
            count_wrong_pixels<<<grid, block, 0, stream>>>(static_cast<uint8_t *>(out.data[0]), out.stride[0],
                                                           shift, wrong);
        }
    }
    check(cudaGetLastError());
    check(cudaStreamSynchronize(stream));
    motioninterp_interpolator_destroy(interpolator);
    check(cudaFree(in.data[0]));
    check(cudaFree(out.data[0]));
    return made;
}

int main(int argc, char **argv)
{
    uint32_t devices = 0;
    MotioninterpMessage error;
    if (motioninterp_device_count(&devices, &error) < 0) {
        std::printf("skipped, there is no GPU: %s\n", error.text);
        return EXIT_SKIPPED;
    }
    const CUcontext own =
        argc > 1 && std::strcmp(argv[1], "--own-context") == 0 ? enter_own_context() : nullptr;
    cudaStream_t stream;
    unsigned *counter, wrong = 0;
    check(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check(cudaMalloc(&counter, sizeof *counter));
    check(cudaMemsetAsync(counter, 0, sizeof *counter, stream));

    // The stream also tells the library its CUDA context.
    MotioninterpContextOptions options{};
    options.struct_size = sizeof options;
    options.cuda_stream = stream;
    MotioninterpContext *context;
    if (motioninterp_context_create(&options, &context, &error) < 0)
        fail(error.text);
    MotioninterpContextInfo info{};
    info.struct_size = sizeof info;
    check(context, motioninterp_context_info(context, &info));
    if (own && info.cuda_context != own)
        fail("the library is in another CUDA context");

    const int made = convert(context, stream, counter);
    check(cudaMemcpy(&wrong, counter, sizeof wrong, cudaMemcpyDeviceToHost));
    std::printf("%s, %s context: %d frames, %u pixels off by more than 4 levels\n", info.name,
                own ? "own" : "primary", made, wrong);
    motioninterp_context_destroy(context);
    check(cudaFree(counter));
    check(cudaStreamDestroy(stream));
    return made == 2 * FRAMES && wrong < WIDTH * HEIGHT / 100 ? EXIT_SUCCESS : EXIT_FAILURE;
}
