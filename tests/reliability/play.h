/* A play is a small program that uses one part of the library. It goes on after an error wherever it has the objects to
 * do so, as programs that check little do, and notes every error that it is told of. */
#ifndef TESTS_RELIABILITY_PLAY_H
#define TESTS_RELIABILITY_PLAY_H

#include <goldrast/goldrast.h>

typedef struct play play;

typedef struct script {
    const char *name;
    size_t state_size;
    void (*open)(play *p);
    /* A frame that is not brief depends on its number alone. It makes and destroys objects, and its state seldom
     * repeats. */
    void (*frame)(play *p, uint32_t number);
    void (*close)(play *p); /* also after `open` has failed */
    bool stops_at_errors;   /* a frame that has failed cannot be tried again */
} script;

struct play {
    const script *script;
    uint32_t threads;
    bool brief;       /* frames do the least that still changes state and objects, for long runs */
    const char *path; /* the capture to replay, or the folder for files */

    void *state;   /* starts as zeros */
    uint64_t hash; /* of the last frame's results */
    uint32_t errors;
    char message[512];  /* of the first error */
    bool blames_caller; /* its code says that the call was wrong */
};

extern const script d3d9_fixed_script, d3d9_crowd_script, d3d9_shaders_script, guest_script, sh_script, nvn_script;
extern const script replay_script, files_script;

/* These give whether they added no error. Closing follows any opening. */
bool play_open(play *p);
bool play_frame(play *p, uint32_t number);
void play_close(play *p);

/* For scripts. These give `passed`, or whether the status is GR_OK. */
bool play_check(play *p, bool passed, const char *message);
bool play_status(play *p, gr_status status, const gr_error *error);
bool play_call(play *p, gr_status status, const gr_context *context);

void play_hash(play *p, const void *bytes, size_t size);
void play_hash_texture(play *p, gr_context *context, gr_texture texture, size_t bytes);

/* Well-mixed bits for a frame's choices. */
uint32_t play_bits(uint32_t number);

/* Whether RELIABILITY=whole asks for the long form. */
bool is_whole_run(void);

#endif
