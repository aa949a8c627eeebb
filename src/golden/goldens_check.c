/* The one call that a test suite needs. */
#include "base/error.h"
#include "golden/goldens_folder.h"

#include <goldrast/goldens.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static gr_status wants_blessing(bool *bless, gr_error *error) {
    const char *value = getenv("GOLDRAST_BLESS");
    *bless = value && strcmp(value, "1") == 0;
    if (*bless || !value || !*value || strcmp(value, "0") == 0) return GR_OK;
    return gr_fail(error, GR_ERR_INVALID, "GOLDRAST_BLESS is \"%s\"; use 1 or 0", value);
}

static gr_status judge(gr_goldens *goldens, const char *name, const gr_image *image, gr_golden_verdict *verdict,
                       gr_error *error) {
    bool bless = false;
    GR_TRY(wants_blessing(&bless, error));
    if (bless) {
        *verdict = GR_GOLDEN_MATCHES;
        GR_TRY(gr_goldens_bless(goldens, name, image, NULL, error));
        return gr_goldens_commit(goldens, error);
    }
    gr_hash hash;
    GR_TRY(gr_image_hash(image, &hash, error));
    return gr_goldens_compare(goldens, name, &hash, verdict, error);
}

static void explain(const char *name, gr_golden_verdict verdict, const gr_image *image, const gr_path *actual,
                    gr_error *error) {
    static const char *const causes[] = {
        [GR_GOLDEN_DIFFERS] = "differs from its golden",
        [GR_GOLDEN_UNLISTED] = "has no golden in hashes.txt",
        [GR_GOLDEN_NO_PICTURE] = "has no golden PNG file",
    };
    gr_error writing;
    gr_folder_make_for(actual);
    if (gr_image_write_png(image, actual->text, &writing) == GR_OK)
        gr_error_set(error, GR_OK, "\"%s\" %s. Look at %s; GOLDRAST_BLESS=1 accepts it", name, causes[verdict],
                     actual->text);
    else
        gr_error_set(error, GR_OK, "\"%s\" %s; %s", name, causes[verdict], writing.message);
}

bool gr_golden_check(const char *folder, const char *name, const gr_image *image, gr_error *error) {
    gr_goldens *goldens = NULL;
    gr_golden_verdict verdict = GR_GOLDEN_UNLISTED;
    gr_path actual;
    gr_status status = gr_goldens_open(folder, &goldens, error);
    if (status == GR_OK) status = judge(goldens, name, image, &verdict, error);
    gr_goldens_close(goldens);
    if (status != GR_OK || gr_folder_path(folder, name, ".actual.png", &actual, error) != GR_OK) return false;
    if (verdict != GR_GOLDEN_MATCHES) {
        explain(name, verdict, image, &actual, error);
        return false;
    }
    (void)remove(actual.text);
    if (error) *error = (gr_error){.status = GR_OK};
    return true;
}
