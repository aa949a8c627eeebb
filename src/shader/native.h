/* The code generator: runs of a program's steps, with the branches and loops inside them, as x86-64 code for AVX2.
 * That code takes a few vectors of lanes through a whole run, and then the next few. At the first of them that meets
 * a rare case it gives up, having changed no operand, and the run's steps take the lanes that are left. */
#ifndef GR_SHADER_NATIVE_H
#define GR_SHADER_NATIVE_H

#include "shader/graph.h"

/* Four vectors go together, as it takes that many to hide the latency of a shader's chains of operations. */
enum { GR_NATIVE_VECTORS = 4, GR_NATIVE_LANES = 8 * GR_NATIVE_VECTORS, GR_NATIVE_BYTES = 4 * GR_NATIVE_LANES };

typedef struct gr_native gr_native;

/* Replaces runs of the steps that gr_graph_schedule made of `graph`, and sets `compiled->native`. It changes nothing
 * on another processor or instruction set, or if memory, executable or not, is refused. */
void gr_native_generate(const gr_graph *graph, gr_isa isa, gr_compiled *compiled);
void gr_native_destroy(gr_native *native);

#endif
