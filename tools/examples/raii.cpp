// The library from C++: owning handles, exceptions, an option string, and slow motion between two frames.
#include <motioninterp/motioninterp.h>

#include <algorithm>
#include <iostream>
#include <memory>
#include <stdexcept>
#include <vector>

namespace
{

constexpr int width = 96, height = 64;

using Context = std::unique_ptr<MotioninterpContext, decltype(&motioninterp_context_destroy)>;
using Interpolator = std::unique_ptr<MotioninterpInterpolator, decltype(&motioninterp_interpolator_destroy)>;

// Zero means the default in every field.
template <typename Struct> Struct blank()
{
    Struct value{};
    value.struct_size = sizeof value;
    return value;
}

void check(const Context &context, MotioninterpStatus status)
{
    if (status < 0)
        throw std::runtime_error(motioninterp_context_error(context.get()));
}

Context make_context()
{
    MotioninterpContext *context = nullptr;
    MotioninterpMessage error;
    if (motioninterp_context_create(nullptr, &context, &error) < 0)
        throw std::runtime_error(error.text);
    return {context, motioninterp_context_destroy};
}

Interpolator make_interpolator(const Context &context, const char *settings)
{
    auto options = blank<MotioninterpInterpolatorOptions>();
    options.format = MOTIONINTERP_FORMAT_GRAY;
    options.width = width;
    options.height = height;
    MotioninterpMessage error;
    if (motioninterp_interpolator_options_parse(&options, settings, &error) < 0)
        throw std::invalid_argument(error.text);
    MotioninterpInterpolator *interpolator = nullptr;
    check(context, motioninterp_interpolator_create(context.get(), &options, &interpolator));
    return {interpolator, motioninterp_interpolator_destroy};
}

// A bright square on a dark ground.
class Frame
{
  public:
    explicit Frame(int left)
    {
        for (int y = 20; y < 44; y++)
            std::fill_n(&samples[y * width + left], 24, 220);
    }

    MotioninterpPicture view()
    {
        auto picture = blank<MotioninterpPicture>();
        picture.format = MOTIONINTERP_FORMAT_GRAY;
        picture.width = width;
        picture.height = height;
        picture.data[0] = samples.data();
        return picture;
    }

    long left_edge() const
    {
        const auto row = samples.begin() + height / 2 * width;
        return std::find_if(row, row + width, [](uint8_t sample) { return sample > 130; }) - row;
    }

  private:
    std::vector<uint8_t> samples = std::vector<uint8_t>(width * height, 40);
};

} // namespace

int main()
try {
    const Context context = make_context();
    const Interpolator interpolator = make_interpolator(context, "preset=best:scd=none");
    Frame first(30), last(34), frame(0);
    const MotioninterpPicture earlier = first.view(), later = last.view(), result = frame.view();
    for (int step = 0; step <= 4; step++) {
        // Without sources, the pair and its motion serve again.
        check(context, motioninterp_interpolator_between(interpolator.get(), step ? nullptr : &earlier,
                                                         step ? nullptr : &later, step / 4.0, &result));
        std::cout << "t = " << step / 4.0 << ": the square is at " << frame.left_edge() << '\n';
        if (frame.left_edge() != 30 + step)
            throw std::logic_error("that is not where it belongs");
    }
    return 0;
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
