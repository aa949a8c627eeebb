#include "play.h"
#include "heap.h"
#include "support/random.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

bool play_open(play *p) {
    heap_pause(true);
    p->state = calloc(1, p->script->state_size);
    heap_pause(false);
    if (!p->state) abort();
    p->script->open(p);
    return !p->errors;
}

bool play_frame(play *p, uint32_t number) {
    uint32_t before = p->errors;
    p->hash = 0;
    p->script->frame(p, number);
    return p->errors == before;
}

void play_close(play *p) {
    p->script->close(p);
    free(p->state);
}

bool play_check(play *p, bool passed, const char *message) {
    if (!passed && !p->errors++) (void)snprintf(p->message, sizeof p->message, "%s", message);
    return passed;
}

bool play_status(play *p, gr_status status, const gr_error *error) {
    if (status == GR_OK) return true;
    if (!p->errors) p->blames_caller = status != GR_ERR_MEMORY && status != GR_ERR_IO;
    return play_check(p, false, error->message);
}

bool play_call(play *p, gr_status status, const gr_context *context) {
    if (status == GR_OK) return true;
    gr_error error;
    (void)snprintf(error.message, sizeof error.message, "%s", gr_context_message(context));
    return play_status(p, status, &error);
}

void play_hash(play *p, const void *bytes, size_t size) {
    for (size_t at = 0; at < size; at += sizeof(uint64_t)) {
        uint64_t word = 0;
        memcpy(&word, (const uint8_t *)bytes + at, size - at < sizeof word ? size - at : sizeof word);
        p->hash = (p->hash ^ p->hash >> 29 ^ word) * 0x9e3779b97f4a7c15 + 1;
    }
}

void play_hash_texture(play *p, gr_context *context, gr_texture texture, size_t bytes) {
    heap_pause(true);
    void *texels = malloc(bytes);
    heap_pause(false);
    if (!texels) abort();
    if (play_call(p, gr_texture_read(context, &(gr_region){texture}, texels, (gr_pitch){0}), context))
        play_hash(p, texels, bytes);
    free(texels);
}

uint32_t play_bits(uint32_t number) {
    rng random = {number};
    return rng_bits(&random);
}

bool is_whole_run(void) {
    const char *setting = getenv("RELIABILITY");
    return setting && strcmp(setting, "whole") == 0;
}
