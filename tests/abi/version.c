/* The headers and the library must both be of the version in the argument, which is Meson's or pkg-config's.
 */
#include <motioninterp/motioninterp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define AT_LEAST_OURS_PLUS(major, minor, patch)                         \
    MOTIONINTERP_VERSION_AT_LEAST(MOTIONINTERP_VERSION_MAJOR + (major), \
                                  MOTIONINTERP_VERSION_MINOR + (minor), \
                                  MOTIONINTERP_VERSION_PATCH + (patch))

#if !AT_LEAST_OURS_PLUS(0, 0, 0) || !AT_LEAST_OURS_PLUS(0, 0, -1) || !AT_LEAST_OURS_PLUS(0, -1, 1) || \
    !AT_LEAST_OURS_PLUS(-1, 1, 1)
#error "MOTIONINTERP_VERSION_AT_LEAST refuses this version or an earlier one"
#endif
#if AT_LEAST_OURS_PLUS(0, 0, 1) || AT_LEAST_OURS_PLUS(0, 1, -1) || AT_LEAST_OURS_PLUS(1, -1, -1)
#error "MOTIONINTERP_VERSION_AT_LEAST accepts a later version"
#endif

static int differs(const char *source, const char *version, const char *expected)
{
    if (strcmp(version, expected) == 0)
        return 0;
    (void)fprintf(stderr, "%s: %s, not %s\n", source, version, expected);
    return 1;
}

int main(int argc, char **argv)
{
    if (argc != 2) {
        (void)fprintf(stderr, "usage: %s MAJOR.MINOR.PATCH\n", argv[0]);
        return EXIT_FAILURE;
    }
    char numbers[64];
    (void)snprintf(numbers, sizeof numbers, "%d.%d.%d", MOTIONINTERP_VERSION_MAJOR,
                   MOTIONINTERP_VERSION_MINOR, MOTIONINTERP_VERSION_PATCH);
    const int differences = differs("the three numbers", numbers, argv[1]) +
                            differs("MOTIONINTERP_VERSION_STRING", MOTIONINTERP_VERSION_STRING, argv[1]) +
                            differs("motioninterp_version()", motioninterp_version(), argv[1]);
    return differences ? EXIT_FAILURE : EXIT_SUCCESS;
}
