#include "runner.h"

#include "assets.h"
#include "support.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* Pages that are never touched cost nothing. */
static const size_t PICTURE_BYTES = sizeof(picture) + (size_t)MAX_PICTURE_PIXELS * 4;

static void grow(scene *s, const entrant *e) {
    if (e->more_draws) {
        free(s->draws);
        s->draw_count *= GROWTH;
        s->draws = allocate(s->draw_count, sizeof *s->draws);
    }
    if (e->more_pixels) {
        s->width = (uint32_t)lround(s->width * sqrt(GROWTH));
        s->height = (uint32_t)lround(s->height * sqrt(GROWTH));
    }
}

static void prepare(runner *r) {
    if (r->entrant.isa) setenv("GOLDRAST_ISA", r->entrant.isa, 1);
    opengl_choose(r->entrant.driver);
    r->recipe->build(&r->scene);
    grow(&r->scene, &r->entrant);
    size_t pixels = (size_t)r->scene.width * r->scene.height;
    if (pixels > MAX_PICTURE_PIXELS) die("scene %s has over %d pixels", r->recipe->name, MAX_PICTURE_PIXELS);
    r->picture->width = r->scene.width;
    r->picture->height = r->scene.height;
}

static double time_frame(runner *r, uint32_t frame) {
    if (!r->opened) prepare(r);
    r->scene.frame = frame;
    if (r->recipe->animate) r->recipe->animate(&r->scene, frame);
    double start = now_ms();
    if (!r->opened) {
        r->opened = r->renderer->open(&r->scene, r->entrant.threads, r->picture->description);
        scene_free_assets(&r->scene);
    }
    r->renderer->frame(r->opened, &r->scene, r->picture->pixels);
    return now_ms() - start;
}

static double time_frames(runner *r, uint32_t turn) {
    uint32_t count = r->entrant.repeats + 1;
    double time = 0;
    for (uint32_t i = 0; i < count; i++) time += time_frame(r, turn * count + i);
    return time;
}

static void close_scene(runner *r) {
    struct rusage usage = {0};
    getrusage(RUSAGE_SELF, &usage);
    r->picture->peak_mib = (double)usage.ru_maxrss / 1024;
    if (r->opened) r->renderer->close(r->opened);
    free(r->scene.draws);
}

/* The child: answers each frame number with a time. */
static _Noreturn void serve(runner *r) {
    uint32_t frame = 0;
    while (recv(r->socket, &frame, sizeof frame, MSG_WAITALL) == sizeof frame) {
        double time = time_frames(r, frame);
        if (send(r->socket, &time, sizeof time, MSG_NOSIGNAL) != sizeof time) break;
    }
    close_scene(r);
    _exit(0);
}

void runner_start(runner *r) {
    r->renderer = r->entrant.opengl ? r->recipe->opengl : r->recipe->goldrast;
    if (!r->renderer) r->renderer = r->entrant.opengl ? &opengl_renderer : &goldrast_renderer;
    r->picture = mmap(NULL, PICTURE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (r->picture == MAP_FAILED) die("no memory for a picture: %s", strerror(errno));
    if (r->in_process) return;
    int ends[2];
    (void)fflush(stdout);
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0) die("no socket pair: %s", strerror(errno));
    r->child = fork();
    if (r->child < 0) die("no new process: %s", strerror(errno));
    r->socket = ends[r->child == 0];
    close(ends[r->child != 0]);
    if (r->child == 0) serve(r);
}

static _Noreturn void die_of_child(const runner *r, int status) {
    die("%s failed on scene %s%s%s", r->entrant.name, r->recipe->name, WIFSIGNALED(status) ? ": " : "",
        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
}

double runner_frame(runner *r, uint32_t frame) {
    if (r->in_process) return time_frames(r, frame);
    double time = 0;
    if (send(r->socket, &frame, sizeof frame, MSG_NOSIGNAL) == sizeof frame &&
        recv(r->socket, &time, sizeof time, MSG_WAITALL) == sizeof time)
        return time;
    int status = 0;
    waitpid(r->child, &status, 0);
    die_of_child(r, status);
}

void runner_stop(runner *r) {
    if (r->in_process) {
        close_scene(r);
        return;
    }
    int status = 0;
    shutdown(r->socket, SHUT_RDWR); /* closing is not enough: later children hold this end too */
    close(r->socket);
    if (waitpid(r->child, &status, 0) < 0 || status != 0) die_of_child(r, status);
}

void runner_release(runner *r) { munmap(r->picture, PICTURE_BYTES); }
