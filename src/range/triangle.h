/* A triangle on its way to being a shape. */
#ifndef GR_RANGE_TRIANGLE_H
#define GR_RANGE_TRIANGLE_H

#include "range/shapes.h"

typedef struct gr_range_triangle {
    double low[2], high[2];   /* the box round it, or round what clipping leaves */
    double size[2], reach[2]; /* that box's sides, and its largest coordinates */
    gr_plane weight[3], q;
    double q_most;        /* at its corners */
    double q_seen;        /* the most in any pixel */
    double moved[3];      /* how far each vertex can be from where it is taken to be, times its w */
    double shift;         /* the same for all of it */
    double slivers;       /* how much the pieces that clipping makes can magnify an error */
    double linear_change; /* the sum of what its linear weights change by over the box */
    double leverage;      /* and the roundings of their weights, from a first corner that may be far away */
    double z_most;        /* at their corners */
    bool cut;             /* it cannot be projected whole */
    bool has_piece;       /* the reference's clipper leaves some area in view */
} gr_range_triangle;

/* The most that a plane changes within a box. */
static inline double gr_change_over(gr_plane p, const double sides[2]) {
    return gr_size(p.a) * sides[0] + gr_size(p.b) * sides[1];
}

/* The share of its height by which errors can change the triangle. NaN if it has no area. */
static inline double gr_thinness(const gr_range_triangle *t) {
    double sum = 0;
    for (int i = 0; i < 3; i++) sum += t->moved[i] * gr_steepness(t->weight[i]);
    return sum;
}

/* triangle_values.c: fills in the weights and depth of the head, and the bias of the facing. */
void gr_draft_values(gr_draft *d, gr_range_triangle *t, gr_facing *facing);

#endif
