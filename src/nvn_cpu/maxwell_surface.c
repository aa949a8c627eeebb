#include "nvn_cpu/maxwell_translate.h"

const gr_sm_rule gr_sm_surface_rules[] = {{GR_SM_UNKNOWN, NULL, false}};
