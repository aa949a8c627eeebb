/* What `goldrast diff` found for one pair of images, and how it is printed. */
#ifndef GR_CLI_DIFF_H
#define GR_CLI_DIFF_H

#include <goldrast/compare.h>

typedef enum gr_pair_result {
    GR_PAIR_EQUAL,
    GR_PAIR_TOLERATED,
    GR_PAIR_DIFFERENT,
    GR_PAIR_SIZES_DIFFER,
    GR_PAIR_ONLY_A,
    GR_PAIR_ONLY_B,
    GR_PAIR_ERROR,
    GR_PAIR_RESULT_COUNT,
} gr_pair_result;

typedef struct gr_pair {
    const char *name;     /* within the folders; NULL if two files were given */
    const char *paths[2]; /* NULL where a folder lacks the file */
    const char *heat_map; /* NULL if none was written */
    gr_pair_result result;
    uint32_t widths[2], heights[2];
    gr_diff diff;
    gr_error error;
} gr_pair;

void gr_pair_print_text(const gr_pair *pair, uint32_t tolerance);
void gr_pair_print_json(const gr_pair *pair);

/* `counts` has the number of pairs with each result. */
void gr_pair_print_counts(const size_t *counts, bool json);

#endif
