/* Putting goldrast's d3d9.dll in the way of a Windows program that Wine will run. */
#ifndef GR_CLI_WINE_H
#define GR_CLI_WINE_H

#include <stdbool.h>

/* 32 or 64 for a Windows executable of x86; 0 for any other file. */
int gr_wine_program_bits(const char *path);

typedef struct gr_wine_link {
    int folder; /* the program's, locked while the link is in use */
    bool temporary;
} gr_wine_link;

/* Windows looks for a DLL beside the program first, so this links ours there and tells Wine to prefer it. `dll` may
 * be NULL for the one built or installed with this command. A failure has been printed. */
bool gr_wine_link_dll(const char *program, int bits, const char *dll, gr_wine_link *link);

/* Removes the link, unless another run in that folder still needs it. */
void gr_wine_unlink_dll(const gr_wine_link *link);

#endif
