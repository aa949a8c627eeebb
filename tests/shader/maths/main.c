/* Runs each float operation of one operand over all 2^32 inputs, on every path. It needs only the library, so cross
 * builds can run it. */
#include "../bounds.h"
#include "base/fpmode.h"
#include "base/memory.h"
#include "base/pool.h"
#include "paths.h"
#include "shader/code.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>

#define XXH_INLINE_ALL
#include <xxhash.h>

static const char USAGE[] = "usage: maths [--stride N] [--threads N] [--ops LIST] [--paths LIST] [--no-bounds]\n"
                            "  --stride N    try every Nth input; an odd N reaches all the low bits\n"
                            "  --threads N   the default is every usable core\n"
                            "  --ops LIST    such as sin,cos; the default is all\n"
                            "  --paths LIST  of scalar, sse2, avx2, generated, avx512 and neon; the default is all "
                            "that run here\n"
                            "  --no-bounds   only compare the paths\n"
                            "Exit status: 0 equal and within bounds, 1 not so, 2 error.";

static const gr_op ops[] = {GR_OP_SATURATE, GR_OP_FLUSH, GR_OP_FLOOR, GR_OP_CEIL, GR_OP_TRUNC, GR_OP_ROUND, GR_OP_FRACT,
                            GR_OP_RCP,      GR_OP_SQRT,  GR_OP_RSQRT, GR_OP_EXP2, GR_OP_LOG2,  GR_OP_SIN,   GR_OP_COS,
                            GR_OP_F2I,      GR_OP_F2U,   GR_OP_I2F,   GR_OP_U2F,  GR_OP_F2H,   GR_OP_H2F};

/* A digest is the sum of the hashes of blocks, each seeded with its number, so threads may take them in any order.
 * They take a share of blocks at a time. */
enum { BLOCK = 4 * GR_BATCH, SHARE = 256, MOST_THREADS = 256 };

typedef struct options {
    uint32_t stride, threads;
    uint32_t ops, paths; /* a bit for each row */
    bool no_bounds;
} options;

typedef struct findings {
    uint64_t digests[PATH_COUNT];
    uint64_t differing[PATH_COUNT]; /* inputs on which the first path gave something else */
    uint32_t example[PATH_COUNT];
    double error;
    uint32_t worst_input;
} findings;

typedef struct sweep {
    function functions[PATH_COUNT];
    uint32_t count, stride, blocks;
    const error_bound *bound;
    atomic_uint next_block;
    findings by_worker[MOST_THREADS];
} sweep;

/* Of inputs with equal errors the least is kept, whichever thread met it. */
static void note_error(findings *found, double error, uint32_t input) {
    if (error < found->error || (error == found->error && input > found->worst_input)) return;
    found->error = error;
    found->worst_input = input;
}

static void note_differences(findings *found, uint32_t function_index, uint64_t count, uint32_t input) {
    if (count && (!found->differing[function_index] || input < found->example[function_index]))
        found->example[function_index] = input;
    found->differing[function_index] += count;
}

/* Consecutive inputs of a block share a sign and an exponent. Below 1 and from 2^20 in size every function is
 * monotonic over those, so where the results are all alike the error is greatest at an end. */
static bool is_worst_at_an_end(uint32_t input, const uint32_t results[BLOCK]) {
    float size = fabsf(gr_bits_float(input));
    return !(size >= 1 && size < 0x1p20f) && memcmp(results, results + 1, (BLOCK - 1) * sizeof *results) == 0;
}

/* With a stride, the last block wraps round to the first inputs. */
static void try_block(const sweep *s, uint32_t block, findings *found) {
    _Alignas(GR_ALIGN) uint32_t workspace[WORKSPACE_WORDS], inputs[BLOCK], first[BLOCK], other[BLOCK];
    for (uint32_t i = 0, input = block * BLOCK * s->stride; i < BLOCK; i++, input += s->stride) inputs[i] = input;
    uint64_t first_hash = 0;
    for (uint32_t f = 0; f < s->count; f++) {
        uint32_t *results = f ? other : first;
        for (uint32_t i = 0; i < BLOCK; i += GR_BATCH)
            function_run(&s->functions[f], inputs + i, workspace, results + i);
        if (!f) first_hash = XXH3_64bits_withSeed(first, sizeof first, block);
        bool same = !f || memcmp(first, other, sizeof first) == 0;
        found->digests[f] += same ? first_hash : XXH3_64bits_withSeed(other, sizeof other, block);
        for (uint32_t i = 0; !same && i < BLOCK; i++) note_differences(found, f, first[i] != other[i], inputs[i]);
    }
    if (!s->bound) return;
    uint32_t step = s->stride == 1 && is_worst_at_an_end(inputs[0], first) ? BLOCK - 1 : 1;
    for (uint32_t i = 0; i < BLOCK; i += step) note_error(found, error_of(s->bound, inputs[i], first[i]), inputs[i]);
}

static void work(void *data, uint32_t worker) {
    sweep *s = data;
    findings found = {0};
    gr_fpmode mode = gr_fpmode_enter();
    for (uint32_t start; (start = atomic_fetch_add(&s->next_block, SHARE)) < s->blocks;)
        for (uint32_t block = start; block < gr_min_u32(start + SHARE, s->blocks); block++) try_block(s, block, &found);
    gr_fpmode_leave(mode);
    s->by_worker[worker] = found;
}

static findings gather(const sweep *s) {
    findings all = {0};
    for (const findings *own = s->by_worker; own < s->by_worker + MOST_THREADS; own++) {
        for (uint32_t f = 0; f < s->count; f++) {
            all.digests[f] += own->digests[f];
            note_differences(&all, f, own->differing[f], own->example[f]);
        }
        note_error(&all, own->error, own->worst_input);
    }
    return all;
}

static bool report(const char *name, const sweep *s) {
    findings found = gather(s);
    bool passed = true;
    for (uint32_t f = 0; f < s->count; f++) {
        printf("%-8s %-9s %016" PRIx64, name, s->functions[f].path->name, found.digests[f]);
        if (found.differing[f])
            printf("  DIFFERS from %s on %" PRIu64 " inputs, first on 0x%08" PRIx32, s->functions[0].path->name,
                   found.differing[f], found.example[f]);
        putchar('\n');
        passed &= !found.differing[f];
    }
    if (s->bound) {
        int exponent = ilogb(s->bound->most);
        bool within = found.error <= s->bound->most;
        printf("%-8s %-9s %.6f x 2^%d %s, at %a; %s %g x 2^%d\n", name, "error", ldexp(found.error, -exponent),
               exponent, s->bound->relative ? "relative" : "absolute", gr_bits_float(found.worst_input),
               within ? "the bound is" : "OVER the bound of", ldexp(s->bound->most, -exponent), exponent);
        passed &= within;
    }
    fflush(stdout);
    return passed;
}

static const char *op_name(uint32_t row) { return gr_opcode_find(ops[row])->name; }
static const char *path_name(uint32_t row) { return paths[row].name; }

static bool check(uint32_t row, const options *o, gr_pool *pool) {
    sweep s = {.stride = o->stride,
               .blocks = UINT32_MAX / o->stride / BLOCK + 1,
               .bound = o->no_bounds ? NULL : bound_of(ops[row])};
    GR_EACH_BIT(p, o->paths) s.count += function_init(&s.functions[s.count], ops[row], &paths[p]);
    if (!s.count) return true;
    gr_pool_run(pool, o->threads, work, &s);
    bool passed = report(op_name(row), &s);
    for (uint32_t f = 0; f < s.count; f++) gr_program_destroy(s.functions[f].program);
    return passed;
}

static uint32_t parse_number(const char *option, const char *text, uint32_t most) {
    char *end = NULL;
    unsigned long long value = strtoull(text, &end, 10);
    if (*end || value < 1 || value > most) die("%s is \"%s\"; use 1 to %" PRIu32, option, text, most);
    return (uint32_t)value;
}

static uint32_t parse_list(const char *option, char *list, const char *(*name_of)(uint32_t), uint32_t rows) {
    uint32_t mask = 0;
    for (const char *name; (name = strsep(&list, ","));) {
        uint32_t row = 0;
        while (row < rows && strcmp(name, name_of(row)) != 0) row++;
        if (row == rows) {
            fprintf(stderr, "%s has \"%s\"; use ", option, name);
            for (row = 0; row + 1 < rows; row++) fprintf(stderr, "%s, ", name_of(row));
            die("or %s", name_of(row));
        }
        mask |= 1u << row;
    }
    return mask;
}

static options parse_options(char **argv) {
    options o = {
        .stride = 1, .threads = gr_min_u32(gr_usable_cores(), MOST_THREADS), .ops = (1u << GR_COUNT_OF(ops)) - 1};
    for (uint32_t p = 0; p < PATH_COUNT; p++) o.paths |= (uint32_t)gr_isa_available(paths[p].isa) << p;
    for (const char *option; (option = *++argv);) {
        if (strcmp(option, "--no-bounds") == 0)
            o.no_bounds = true;
        else if (argv[1] && strcmp(option, "--stride") == 0)
            o.stride = parse_number(option, *++argv, UINT32_MAX);
        else if (argv[1] && strcmp(option, "--threads") == 0)
            o.threads = parse_number(option, *++argv, MOST_THREADS);
        else if (argv[1] && strcmp(option, "--ops") == 0)
            o.ops = parse_list(option, *++argv, op_name, GR_COUNT_OF(ops));
        else if (argv[1] && strcmp(option, "--paths") == 0)
            o.paths = parse_list(option, *++argv, path_name, PATH_COUNT);
        else
            die("%s", USAGE);
    }
    GR_EACH_BIT(p, o.paths) {
        if (!gr_isa_available(paths[p].isa)) die("this build or machine cannot run %s", paths[p].name);
    }
    return o;
}

int main(int argc, char **argv) {
    if (argc < 1) die("%s", USAGE);
    options o = parse_options(argv);
    gr_pool *pool = NULL;
    gr_error error;
    if (gr_pool_create(o.threads, &pool, &error) != GR_OK) die("%s", error.message);
    bool passed = true;
    GR_EACH_BIT(row, o.ops) passed &= check(row, &o, pool);
    gr_pool_destroy(pool);
    return !passed;
}
