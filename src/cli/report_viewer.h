/* One failure's pictures in the report. */
#ifndef GR_CLI_REPORT_VIEWER_H
#define GR_CLI_REPORT_VIEWER_H

#include "cli/report.h"

#include <stdio.h>

/* Writes the result's images, and their difference if it has both, unless their PNG files come to more than `*budget`
 * bytes, from which they are taken. Whatever cannot be shown is explained on the page. */
void gr_report_write_viewer(FILE *stream, const gr_result *result, size_t *budget);

#endif
