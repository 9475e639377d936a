/* The command line of `motioninterp adm`. */
#ifndef CLI_COMMANDS_ADM_REQUEST_H
#define CLI_COMMANDS_ADM_REQUEST_H

#include "commands/arguments.h"

typedef enum AdmStyle { ADM_SUMMARY, ADM_CSV, ADM_JSON } AdmStyle;

/* Start it zeroed, and free `clips.texts`. */
typedef struct AdmRequest {
    OperandList clips; /* the reference, then the renditions */
    CommonOptions common;
    MotioninterpAdmOptions options; /* all but the pictures' shape */
    AdmStyle style;
    uint32_t pairing; /* PairingMode */
    bool ignores_tags, asks_for_psnr;
    const char *plot; /* may be NULL */
} AdmRequest;

bool adm_request_parse(AdmRequest *request, int argc, char **argv);

enum { ADM_SUFFIX_BYTES = 160 };
/* What libvmaf appends to the names of the scores for these options, such as "_egl_1"; "" for its defaults.
 */
void adm_request_suffix(const AdmRequest *request, char suffix[ADM_SUFFIX_BYTES]);

#endif
