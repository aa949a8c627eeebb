/* Judging the presented frame. */
#ifndef GR_VERIFY_PICTURE_H
#define GR_VERIFY_PICTURE_H

#include "verify/pair.h"

/* The pair has just run a present. Sets the result's `picture`, `worst` and images. */
gr_status gr_picture_judge(gr_pair *pair, gr_verification *result);

#endif
