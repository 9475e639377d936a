/**
 * libmotioninterp: frame interpolation, restoration, block motion search, dense flow, demosaic and ADM, with
 * the same bits on the CPU and on CUDA. This header includes the whole API.
 */
#ifndef MOTIONINTERP_MOTIONINTERP_H
#define MOTIONINTERP_MOTIONINTERP_H

#include <motioninterp/adm.h>
#include <motioninterp/base.h>
#include <motioninterp/context.h>
#include <motioninterp/deinterlace.h>
#include <motioninterp/demosaic.h>
#include <motioninterp/denoise.h>
#include <motioninterp/enhance.h>
#include <motioninterp/filter.h>
#include <motioninterp/flow.h>
#include <motioninterp/interpolate.h>
#include <motioninterp/picture.h>
#include <motioninterp/search.h>
#include <motioninterp/stream.h>
#include <motioninterp/version.h>

#endif
