/* Operands for tests of arithmetic, and the answers of C's own arithmetic as bits. */
#ifndef TESTS_MAXWELL_EXACT_H
#define TESTS_MAXWELL_EXACT_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>

enum { RN, RM, RP, RZ };

#define DOUBLE_NAN UINT64_C(0xfff8000000000000)

typedef enum operand_kind { INTEGERS, HALVES, SINGLES, DOUBLES } operand_kind;

/* Edge values, random ones, and some that nearly cancel. A double fills its 64 bits; other kinds repeat. */
void exact_operands(operand_kind kind, uint32_t seed, uint64_t operands[3]);

/* From bits, and to bits with the one NaN of each type. */
double from_half(uint64_t bits);
double from_single(uint64_t bits);
double from_double(uint64_t bits);
uint32_t to_half(int rounding, double x);
uint32_t to_single(int rounding, double x);
uint64_t to_double(double x);

/* `op` is '+', '*', '/', 'f' (a * b + c) or 'r' (the root of a). */
uint32_t exact_single(int rounding, char op, double a, double b, double c);
uint64_t exact_double(int rounding, char op, double a, double b, double c);

double exact_whole(int rounding, double x);
/* Saturates, and extends to 64 bits. NaN gives `for_nan`. */
uint64_t exact_integer(int rounding, double x, int bits, bool is_signed, uint64_t for_nan);
uint32_t single_from_integer(int rounding, uint64_t n, bool is_signed);
uint64_t double_from_integer(int rounding, uint64_t n, bool is_signed);

/* Test 0 to 15: F, LT, EQ, LE, GT, NE, GE, NUM, NAN, LTU, EQU, LEU, GTU, NEU, GEU, T. */
bool exact_test(uint32_t test, double a, double b);
double exact_min(double a, double b);

static inline double exact_max(double a, double b) { return -exact_min(-a, -b); }
static inline double saturated(double x) { return x > 0 ? fmin(x, 1) : 0; }
static inline double flushed(double x) { return fabs(x) < 0x1p-126 ? copysign(0, x) : x; }
static inline double flushed_half(double x) { return fabs(x) < 0x1p-14 ? copysign(0, x) : x; }
static inline uint32_t single(double x) { return to_single(RN, x); }
static inline uint32_t flushed_bits(uint32_t bits) { return single(flushed(from_single(bits))); }
static inline uint32_t halves(double low, double high) { return to_half(RN, low) | to_half(RN, high) << 16; }

#endif
