/* The list of cases in a folder: cases.tsv, whose first line names its columns. */
#ifndef RUNNER_CASES_H
#define RUNNER_CASES_H

#include "files.h"

typedef struct shader_case {
    const char *name;
    bool compute;
    int counts[3];      /* first vertex, vertices and instances; or groups in x, y and z */
    uint32_t tolerance; /* levels of 255, for a draw */
} shader_case;

typedef struct case_list {
    blob text;
    shader_case *cases;
    size_t count;
} case_list;

/* Free the list after a failure too. */
gr_status case_list_read(const char *folder, case_list *list, gr_error *error);
void case_list_free(case_list *list);

#endif
