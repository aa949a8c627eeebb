#ifndef GR_NVN_SYNC_H
#define GR_NVN_SYNC_H

#include "nvn_cpu/object.h"

typedef struct gr_nvn_sync {
    gr_nvn_object object;
    bool pending;   /* its fence is in a queue that is blocked */
    bool signalled; /* its last fence has run */
} gr_nvn_sync;

#endif
