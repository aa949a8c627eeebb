/* Lines of PTX, each with the result that NVIDIA's PTX specification defines for it. */
#ifndef TESTS_MAXWELL_PTX_CASES_H
#define TESTS_MAXWELL_PTX_CASES_H

#include "exact.h"

/* An expected value that any float NaN meets, as any double NaN meets DOUBLE_NAN. */
#define ANY_SINGLE_NAN (DOUBLE_NAN | 0x7fffffff)

typedef struct ptx_check ptx_check;

/* Compares the lane's next result. */
void ptx_expect(ptx_check *k, const char *text, uint64_t expected);

/* The invocation's number. */
uint32_t ptx_lane(const ptx_check *k);

typedef struct ptx_kernel {
    const char *name;
    operand_kind kind;
    void (*expect)(ptx_check *k, uint64_t A, uint64_t B, uint64_t C);
} ptx_kernel;

/* It ends with a NULL name. */
extern const ptx_kernel ptx_kernels[];

#endif
