/* The errors that docs/rules.md allows the inexact shader operations, measured against libm in double. */
#ifndef TESTS_SHADER_BOUNDS_H
#define TESTS_SHADER_BOUNDS_H

#include <goldrast/ir.h>
#include <stdbool.h>

typedef struct error_bound {
    gr_op op;
    double (*wanted)(double x); /* with the rule's special values */
    double most;
    bool relative;
} error_bound;

/* NULL for an operation that is exact or correctly rounded. */
const error_bound *bound_of(gr_op op);

/* A result that should be zero, infinite or NaN has an error of 0 if it is that, and otherwise an infinite one. */
double error_of(const error_bound *bound, uint32_t input, uint32_t result);

#endif
