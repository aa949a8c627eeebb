/* The names under the cells of a contact sheet. */
#ifndef GR_CLI_SH_LABEL_H
#define GR_CLI_SH_LABEL_H

#include <stdint.h>

enum { GR_LABEL_HEIGHT = 11 };

/* Centres `text`, in capitals, in GR_LABEL_HEIGHT rows of `width` indices. What does not fit is cut off. */
void gr_label_draw(uint8_t *indices, uint32_t width, const char *text, uint8_t ink, uint8_t paper);

#endif
