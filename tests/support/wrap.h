/* Opens the function that the linker puts in the place of `name`, for a suite that lists it under 'wraps'.
 * The library's own is then real_NAME. */
#ifndef MIP_TESTS_SUPPORT_WRAP_H
#define MIP_TESTS_SUPPORT_WRAP_H

#define WRAP(result, name, parameters)                      \
    result real_##name parameters __asm__("__real_" #name); \
    result wrap_##name parameters __asm__("__wrap_" #name); \
    result wrap_##name parameters

#endif
