/* A folder of golden images: NAME.png for people to look at, and hashes.txt, which decides.
 *
 *     # goldrast goldens 1, rules 1
 *     # A comment stays above the line that follows it.
 *     4423b63e26216a12dd82e653d958d5d3  menus/main menu
 *
 * The first line gives the versions of this format and of the numeric rules. Each other line is a gr_image_hash and a
 * name, and they are saved in the order of the names' bytes. A byte order mark, CRLF, tabs, blank lines and any order
 * read the same. A name is a relative path with "/" between folders. It has no control character, backslash, "." or
 * ".." part, and no space at either end. */
#ifndef GOLDRAST_GOLDENS_H
#define GOLDRAST_GOLDENS_H

#include "image.h"

enum {
    GR_MAX_GOLDEN_NAME = 1024,     /* bytes */
    GR_MAX_GOLDEN_LIST = 64 << 20, /* bytes of hashes.txt */
};

/* For a test suite: whether `image` is the golden `name` of `folder`. If not, `error` says why, with the status GR_OK
 * for a golden that differs or is missing, and the image is left as NAME.actual.png until the check next passes.
 * With GOLDRAST_BLESS=1 the image becomes the golden instead. Threads and processes may call this at the same time. */
GR_API bool gr_golden_check(const char *folder, const char *name, const gr_image *image, gr_error *error);

/* The list as it was when opened, and changes that wait for gr_goldens_commit. */
typedef struct gr_goldens gr_goldens;

typedef enum gr_golden_verdict {
    GR_GOLDEN_MATCHES,
    GR_GOLDEN_DIFFERS,
    GR_GOLDEN_UNLISTED,   /* the list lacks the name */
    GR_GOLDEN_NO_PICTURE, /* it is listed, but NAME.png is missing or empty */
} gr_golden_verdict;

/* A missing folder or list has no goldens. A malformed list is GR_ERR_CORRUPT, with its file, line and cause. */
GR_API gr_status gr_goldens_open(const char *folder, gr_goldens **goldens, gr_error *error);

/* Drops changes that were not committed. Accepts NULL. */
GR_API void gr_goldens_close(gr_goldens *goldens);

/* The GR_RULES_VERSION that last saved the list. */
GR_API uint32_t gr_goldens_rules(const gr_goldens *goldens);

/* The names in sorted order, and NULL past the last. */
GR_API const char *gr_goldens_name(const gr_goldens *goldens, size_t index);

/* NULL if the name is not listed. */
GR_API const gr_hash *gr_goldens_hash(const gr_goldens *goldens, const char *name);

/* These three may be called from several threads at once. None changes a golden before the commit.
 * Comparing decodes no picture. Blessing writes the picture under a temporary name, unless the image matches; it
 * gives the verdict from before, and `verdict` may be NULL. */
GR_API gr_status gr_goldens_compare(const gr_goldens *goldens, const char *name, const gr_hash *hash,
                                    gr_golden_verdict *verdict, gr_error *error);
GR_API gr_status gr_goldens_bless(gr_goldens *goldens, const char *name, const gr_image *image,
                                  gr_golden_verdict *verdict, gr_error *error);
GR_API gr_status gr_goldens_remove(gr_goldens *goldens, const char *name, gr_error *error);

/* Applies the changes to the list as it now is on disk, under a lock, so that those of other processes are kept.
 * Every new file is complete before the first is renamed into place: a full disk changes nothing.
 * Whether it succeeds or not, no changes wait afterwards. */
GR_API gr_status gr_goldens_commit(gr_goldens *goldens, gr_error *error);

#endif
