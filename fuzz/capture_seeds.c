/* Fills a folder with seeds for fuzz/capture.c: captures of random scenes, each with its bare stream of records. */
#include "capture/chunks.h"
#include "support/scene.h"

#include <stdlib.h>

enum { SCENES = 200, MOST_BYTES = 32768 };

/* False if the stream is too long to be a seed. */
static bool write_stream(const char *capture, const char *path) {
    static uint8_t bytes[MOST_BYTES];
    gr_chunks in = {0};
    gr_replay_info info;
    gr_chunks_open(&in, capture, &info);
    size_t size = 0;
    for (; size < MOST_BYTES; size++) {
        gr_chunks_get(&in, &bytes[size], 1);
        if (!gr_chunks_ok(&in)) break;
    }
    gr_chunks_close(&in);
    if (size == MOST_BYTES) return false;
    FILE *file = fopen(path, "wb");
    if (!file || fwrite(bytes, 1, size, file) != size || fclose(file) != 0) abort();
    return true;
}

int main(int argc, char **argv) {
    if (argc != 2) return 2;
    char capture[4096], stream[4096];
    (void)snprintf(capture, sizeof capture, "%s/scene.grc", argv[1]);
    setenv("GOLDRAST_CAPTURE", capture, 1);
    for (uint32_t number = 1; number <= SCENES; number++) {
        if (scene_run(number, &(scene_options){.threads = 1}).error.status != GR_OK) return 1;
        if (number > 1) (void)snprintf(capture, sizeof capture, "%s/scene.%" PRIu32 ".grc", argv[1], number);
        (void)snprintf(stream, sizeof stream, "%s/scene.%" PRIu32 ".records", argv[1], number);
        if (!write_stream(capture, stream) || number % 8) (void)remove(capture);
    }
    return 0;
}
