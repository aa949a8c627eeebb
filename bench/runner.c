#include "runner.h"

#include "support.h"

#include <errno.h>
#include <fcntl.h>
#include <malloc.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

static void choose_renderer(runner *r) {
    const entrant *e = &r->entrant;
    const renderer *chosen = e->opengl ? r->recipe->opengl : r->recipe->goldrast;
    if (!chosen) chosen = e->opengl ? &opengl_renderer : &goldrast_renderer;
    if (e->isa) setenv("GOLDRAST_ISA", e->isa, 1);
    opengl_choose(e->driver);
    r->player = (player){
        .recipe = r->recipe, .renderer = chosen, .threads = e->threads, .workload = e->workload, .picture = r->picture};
}

static _Noreturn void become_wine(const runner *r, int input, int output) {
    const entrant *e = &r->entrant;
    char text[4096], threads[16];
    (void)snprintf(text, sizeof text,
                   "d3d9=%c;mscoree,mshtml,winemenubuilder.exe,winedbg.exe=", e->wined3d ? 'b' : 'n');
    setenv("WINEDLLOVERRIDES", text, 1);
    (void)snprintf(text, sizeof text, "%s/bench-prefix", e->wine);
    setenv("WINEPREFIX", text, 1);
    setenv("WINEDEBUG", "-all", 1);
    opengl_configure_mesa(e->threads);
    (void)snprintf(text, sizeof text, "%s/bench.exe", e->wine);
    (void)snprintf(threads, sizeof threads, "%u", e->threads);
    if (dup2(input, STDIN_FILENO) >= 0 && dup2(output, STDOUT_FILENO) >= 0)
        execlp("wine", "wine", text, r->recipe->name, threads, e->wined3d ? "other" : "goldrast", (char *)NULL);
    die("cannot run wine: %s", strerror(errno));
}

static _Noreturn void serve(runner *r, int input, int output) {
    if (r->entrant.wine) become_wine(r, input, output);
    choose_renderer(r);
    player_serve(&r->player, input, output);
    _exit(0);
}

void runner_start(runner *r) {
    r->picture = mmap(NULL, PICTURE_BYTES, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (r->picture == MAP_FAILED) die("no memory for a picture: %s", strerror(errno));
    if (r->in_process) {
        choose_renderer(r);
        return;
    }
    int down[2], up[2];
    (void)fflush(stdout);
    (void)signal(SIGPIPE, SIG_IGN); /* a child's death is reported with its cause */
    if (pipe2(down, O_CLOEXEC) != 0 || pipe2(up, O_CLOEXEC) != 0) die("no pipe: %s", strerror(errno));
    malloc_trim(0); /* or what writing a picture left in the heap would count in the child's peak */
    r->child = fork();
    if (r->child < 0) die("no new process: %s", strerror(errno));
    close(r->child ? down[0] : down[1]);
    close(r->child ? up[1] : up[0]);
    if (!r->child) serve(r, down[0], up[1]);
    r->to_child = down[1];
    r->from_child = up[0];
}

static void wait_for_child(const runner *r, bool answered) {
    int status = 0;
    close(r->to_child);
    close(r->from_child);
    if (waitpid(r->child, &status, 0) >= 0 && status == 0 && answered) return;
    die("%s failed on scene %s%s%s", r->entrant.name, r->recipe->name, WIFSIGNALED(status) ? ": " : "",
        WIFSIGNALED(status) ? strsignal(WTERMSIG(status)) : "");
}

double runner_frame(runner *r, uint32_t frame) {
    if (r->in_process) return player_frame(&r->player, frame);
    double time = 0;
    if (!write_all(r->to_child, &frame, sizeof frame) || !read_all(r->from_child, &time, sizeof time))
        wait_for_child(r, false);
    return time;
}

/* The Windows program shares no memory, and sends its picture last. */
static bool receive_picture(const runner *r) {
    picture *p = r->picture;
    if (!read_all(r->from_child, p, sizeof *p)) return false;
    size_t pixels = (size_t)p->width * p->height;
    return pixels <= MAX_PICTURE_PIXELS && read_all(r->from_child, p->pixels, pixels * 4);
}

void runner_stop(runner *r) {
    const uint32_t end = END_OF_FRAMES; /* closing the pipe is not enough: later children hold it too */
    if (r->in_process)
        player_close(&r->player);
    else
        wait_for_child(r, write_all(r->to_child, &end, sizeof end) && (!r->entrant.wine || receive_picture(r)));
}

void runner_release(runner *r) { munmap(r->picture, PICTURE_BYTES); }
