/* The CPU sink's variant that draws ranges: its objects, and what it binds beside each plan. */
#ifndef GR_RANGE_VARIANT_H
#define GR_RANGE_VARIANT_H

#include "range/draw.h"
#include "raster/bind.h"

typedef struct gr_range_variant {
    gr_cpu_variant hooks;
    gr_raster_kernels kernels;
    gr_range_tiles tiles;
} gr_range_variant;

/* Makes a new CPU sink draw ranges. `variant` must outlive it. */
void gr_range_variant_install(gr_range_variant *variant, gr_cpu *cpu);

/* Gives a texture or shader that `command` has just made its companion. */
gr_status gr_range_object_extend(gr_cpu *cpu, const gr_command *command, gr_error *error);

gr_range_store *gr_range_store_of(const gr_cpu_object *texture);
const gr_range_program *gr_range_program_of(const gr_cpu_object *shader);

#endif
