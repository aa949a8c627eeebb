/* goldrast: a software rasterizer that gives the same bytes on every machine. This is the public API,
 * apart from d3d9.h, guest.h and nvn.h, which go with another API's names. */
#ifndef GOLDRAST_H
#define GOLDRAST_H

#include "base.h"
#include "capture.h"
#include "compare.h"
#include "context.h"
#include "draw.h"
#include "format.h"
#include "goldens.h"
#include "image.h"
#include "inspect.h"
#include "ir.h"
#include "jobs.h"
#include "maxwell.h"
#include "polygon.h"
#include "range.h"
#include "resource.h"
#include "sampler.h"
#include "sh.h"
#include "sh_files.h"
#include "sh_shape.h"
#include "state.h"
#include "verify.h"

#endif
