#include "cli/diff.h"
#include "cli/text.h"

#include <inttypes.h>

static const struct {
    const char *key, *words;
} results[GR_PAIR_RESULT_COUNT] = {
    [GR_PAIR_EQUAL] = {"equal", "equal"},
    [GR_PAIR_TOLERATED] = {"tolerated", "within tolerance"},
    [GR_PAIR_DIFFERENT] = {"different", "different"},
    [GR_PAIR_SIZES_DIFFER] = {"sizes_differ", "of different sizes"},
    [GR_PAIR_ONLY_A] = {"only_a", "only in A"},
    [GR_PAIR_ONLY_B] = {"only_b", "only in B"},
    [GR_PAIR_ERROR] = {"error", "with an error"},
};

static void print_rect(gr_rect r) {
    printf("%" PRId32 ",%" PRId32 ",%" PRIu32 ",%" PRIu32, r.x, r.y, r.width, r.height);
}
static void print_color(const uint16_t *c) { printf("%d,%d,%d,%d", c[0], c[1], c[2], c[3]); }

static void print_details(const gr_diff *diff, uint32_t tolerance) {
    printf(": %" PRIu64 " of %" PRIu64 " pixels differ by more than %" PRIu32 " (%" PRIu64 " may)\n  pixels over ",
           diff->failed, diff->compared, tolerance, diff->allowed);
    for (int i = 0; i < GR_DIFF_THRESHOLDS; i++)
        printf("%s%" PRIu32 ": %" PRIu64, i ? ", " : "", diff->over[i].threshold, diff->over[i].pixels);
    printf("\n  worst pixel: %" PRIu32 ",%" PRIu32 " by %" PRIu32 ", %sRGBA ", diff->worst_pixel.x, diff->worst_pixel.y,
           diff->worst_pixel.difference, diff->worst_pixel.bits == 16 ? "16-bit " : "");
    print_color(diff->worst_pixel.a);
    printf(" against ");
    print_color(diff->worst_pixel.b);
    printf("\n  worst region (X,Y,W,H): ");
    print_rect(diff->worst_region);
    printf(" with %" PRIu32 " of them; all lie in ", diff->worst_region_pixels);
    print_rect(diff->bounds);
}

/* Errors go to the standard error instead, and a folder's equal pairs are only counted. */
void gr_pair_print_text(const gr_pair *pair, uint32_t tolerance) {
    if (pair->result == GR_PAIR_ERROR || (pair->name && pair->result == GR_PAIR_EQUAL)) return;
    if (pair->name) {
        gr_text_shell(stdout, pair->name);
        printf(": ");
    }
    printf("%s", results[pair->result].words);
    if (pair->result == GR_PAIR_EQUAL) printf(": %" PRIu64 " pixels compared", pair->diff.compared);
    if (pair->result == GR_PAIR_SIZES_DIFFER)
        printf(": %" PRIu32 "x%" PRIu32 " against %" PRIu32 "x%" PRIu32, pair->widths[0], pair->heights[0],
               pair->widths[1], pair->heights[1]);
    if (pair->diff.over[0].pixels) print_details(&pair->diff, tolerance);
    if (pair->heat_map) {
        printf("\n  heat map: ");
        gr_text_shell(stdout, pair->heat_map);
    }
    printf("\n");
}

static void print_json_text(const char *key, const char *text) {
    printf(", \"%s\": ", key);
    gr_text_json(stdout, text);
}

static void print_json_diff(const gr_diff *diff) {
    printf(", \"compared\": %" PRIu64 ", \"failed\": %" PRIu64 ", \"allowed\": %" PRIu64 ", \"over\": {",
           diff->compared, diff->failed, diff->allowed);
    for (int i = 0; i < GR_DIFF_THRESHOLDS; i++)
        printf("%s\"%" PRIu32 "\": %" PRIu64, i ? ", " : "", diff->over[i].threshold, diff->over[i].pixels);
    printf("}");
    if (!diff->over[0].pixels) return;
    printf(", \"worst_pixel\": {\"x\": %" PRIu32 ", \"y\": %" PRIu32 ", \"difference\": %" PRIu32 ", \"bits\": %" PRIu32
           ", \"a\": [",
           diff->worst_pixel.x, diff->worst_pixel.y, diff->worst_pixel.difference, diff->worst_pixel.bits);
    print_color(diff->worst_pixel.a);
    printf("], \"b\": [");
    print_color(diff->worst_pixel.b);
    printf("]}, \"worst_region\": {\"pixels\": %" PRIu32 ", \"rect\": [", diff->worst_region_pixels);
    print_rect(diff->worst_region);
    printf("]}, \"bounds\": [");
    print_rect(diff->bounds);
    printf("]");
}

void gr_pair_print_json(const gr_pair *pair) {
    printf("{\"result\": \"%s\"", results[pair->result].key);
    print_json_text("name", pair->name);
    print_json_text("a", pair->paths[0]);
    print_json_text("b", pair->paths[1]);
    if (pair->result == GR_PAIR_ERROR) print_json_text("error", pair->error.message);
    if (pair->heat_map) print_json_text("heat_map", pair->heat_map);
    for (int side = 0; side < 2; side++)
        if (pair->widths[side])
            printf(", \"size_%c\": [%" PRIu32 ",%" PRIu32 "]", "ab"[side], pair -> widths[side], pair -> heights[side]);
    if (pair->result <= GR_PAIR_DIFFERENT) print_json_diff(&pair->diff);
    printf("}");
}

void gr_pair_print_counts(const size_t *counts, bool json) {
    for (int i = 0; i < GR_PAIR_RESULT_COUNT; i++) {
        if (json)
            printf("%s\"%s\": %zu", i ? ", " : "", results[i].key, counts[i]);
        else if (!i || counts[i])
            printf("%s%zu %s", i ? ", " : "", counts[i], results[i].words);
    }
}
