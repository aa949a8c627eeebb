/* Images as the report embeds them: PNG with one IDAT chunk and the Sub filter on every row, which report.js decodes
 * in a few lines. It has to, since a canvas multiplies colours by alpha and keeps only 8 bits. */
#ifndef GR_CLI_REPORT_PNG_H
#define GR_CLI_REPORT_PNG_H

#include <goldrast/image.h>
#include <stdio.h>

typedef struct gr_report_png {
    uint8_t *bytes; /* for the caller to free */
    size_t size;
} gr_report_png;

/* Takes tightly packed GR_FORMAT_RGBA8 or GR_FORMAT_RGBA16. Returns false if out of memory. */
bool gr_report_png_encode(const gr_image *image, gr_report_png *png);

void gr_report_png_write_uri(FILE *stream, const gr_report_png *png);

#endif
