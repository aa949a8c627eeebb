/* Draws scenes through OpenGL as a tuned program would: static buffers, vertex array objects, no redundant state
 * change, and a read-back in the target's own format. */
#include "assets.h"
#include "opengl.h"
#include "programs.h"
#include "renderer.h"
#include "support.h"

#include <stdlib.h>

typedef struct linked_program {
    GLuint name;
    GLint vertex_uniforms, fragment_uniforms;
} linked_program;

typedef struct state {
    opengl gl;
    GLuint meshes[MAX_MESHES], textures[MAX_TEXTURES];
    linked_program programs[PROGRAM_COUNT];
    GLuint bound_textures[DRAW_TEXTURES];
    GLuint drawn, resolved, shadows; /* framebuffers; the first two are one without multisampling */
} state;

static void attach_shader(const opengl *gl, GLuint linked, GLenum stage, const char *source) {
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    GLint compiled = 0;
    gl->GetShaderiv(shader, GL_COMPILE_STATUS, &compiled);
    if (!compiled) {
        char log[1000];
        gl->GetShaderInfoLog(shader, sizeof log, NULL, log);
        die("GLSL: %s", log);
    }
    gl->AttachShader(linked, shader);
}

static linked_program make_program(const opengl *gl, const program_text *source) {
    GLuint name = gl->CreateProgram();
    attach_shader(gl, name, GL_VERTEX_SHADER, source->vertex);
    attach_shader(gl, name, GL_FRAGMENT_SHADER, source->fragment);
    gl->LinkProgram(name);
    GLint linked = 0;
    gl->GetProgramiv(name, GL_LINK_STATUS, &linked);
    if (!linked) {
        char log[1000];
        gl->GetProgramInfoLog(name, sizeof log, NULL, log);
        die("GLSL: %s", log);
    }
    gl->UseProgram(name);
    GLint second_sampler = gl->GetUniformLocation(name, "t1");
    if (second_sampler >= 0) gl->Uniform1i(second_sampler, 1);
    return (linked_program){name, gl->GetUniformLocation(name, "vu"), gl->GetUniformLocation(name, "fu")};
}

static void set_attribute(const opengl *gl, GLuint location, GLint components, size_t offset) {
    gl->EnableVertexAttribArray(location);
    /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers */
    gl->VertexAttribPointer(location, components, GL_FLOAT, GL_FALSE, sizeof(vertex), (const void *)offset);
}

static GLuint make_mesh(const opengl *gl, const mesh *m) {
    GLuint array = 0, buffers[2];
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    gl->GenBuffers(2, buffers);
    gl->BindBuffer(GL_ARRAY_BUFFER, buffers[0]);
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)(m->vertex_count * sizeof(vertex)), m->vertices, GL_STATIC_DRAW);
    gl->BindBuffer(GL_ELEMENT_ARRAY_BUFFER, buffers[1]);
    gl->BufferData(GL_ELEMENT_ARRAY_BUFFER, (GLsizeiptr)(m->index_count * sizeof(uint16_t)), m->indices,
                   GL_STATIC_DRAW);
    set_attribute(gl, 0, 3, offsetof(vertex, position));
    set_attribute(gl, 1, 3, offsetof(vertex, normal));
    set_attribute(gl, 2, 2, offsetof(vertex, uv));
    return array;
}

static GLuint bind_new_texture(const opengl *gl) {
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D, name);
    return name;
}

/* Given an unsized internal format, Mesa keeps the layout of the data: BGRA8, which has llvmpipe's fast paths. */
static void define_level(const opengl *gl, uint32_t level, uint32_t width, uint32_t height, const void *texels) {
    gl->TexImage2D(GL_TEXTURE_2D, (GLint)level, GL_RGBA, (GLsizei)width, (GLsizei)height, 0, GL_BGRA, GL_UNSIGNED_BYTE,
                   texels);
}

static GLuint make_texture(const opengl *gl, const texture *t) {
    GLuint name = bind_new_texture(gl);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_LINEAR_MIPMAP_LINEAR);
    GLenum compressed = t->format == TEXELS_DXT1 ? GL_COMPRESSED_RGBA_S3TC_DXT1_EXT : GL_COMPRESSED_RGBA_S3TC_DXT5_EXT;
    for (uint32_t level = 0, size = t->size; level < t->level_count; level++, size /= 2) {
        if (t->format == TEXELS_BGRA8)
            define_level(gl, level, size, size, t->levels[level]);
        else
            gl->CompressedTexImage2D(GL_TEXTURE_2D, (GLint)level, compressed, (GLsizei)size, (GLsizei)size, 0,
                                     (GLsizei)(level_rows(t, level) * level_row_bytes(t, level)), t->levels[level]);
    }
    return name;
}

static void attach_target(const opengl *gl, GLenum attachment, GLuint target) {
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, target, 0);
}

/* Without a filter that needs no mip levels, Mesa would allocate them. */
static GLuint bind_new_target(const opengl *gl) {
    GLuint name = bind_new_texture(gl);
    gl->TexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    return name;
}

static GLuint bind_new_framebuffer(const opengl *gl) {
    GLuint name = 0;
    gl->GenFramebuffers(1, &name);
    gl->BindFramebuffer(GL_FRAMEBUFFER, name);
    return name;
}

static void check_framebuffer(const opengl *gl) {
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) die("OpenGL refused the targets");
}

static void attach_multisampled(const opengl *gl, const scene *s, GLenum attachment, GLenum format) {
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(GL_TEXTURE_2D_MULTISAMPLE, name);
    gl->TexImage2DMultisample(GL_TEXTURE_2D_MULTISAMPLE, (GLsizei)s->samples, format, (GLsizei)s->width,
                              (GLsizei)s->height, GL_TRUE);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D_MULTISAMPLE, name, 0);
}

static void make_framebuffers(state *r, const scene *s) {
    const opengl *gl = &r->gl;
    r->drawn = r->resolved = opengl_color_framebuffer(gl, s->width, s->height);
    if (s->samples) {
        r->drawn = bind_new_framebuffer(gl);
        attach_multisampled(gl, s, GL_COLOR_ATTACHMENT0, GL_RGBA);
        if (s->has_depth) attach_multisampled(gl, s, GL_DEPTH_STENCIL_ATTACHMENT, GL_DEPTH24_STENCIL8);
    } else if (s->has_depth) {
        GLuint depth = bind_new_target(gl);
        gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH24_STENCIL8, (GLsizei)s->width, (GLsizei)s->height, 0,
                       GL_DEPTH_STENCIL, GL_UNSIGNED_INT_24_8, NULL);
        attach_target(gl, GL_DEPTH_STENCIL_ATTACHMENT, depth);
    }
    check_framebuffer(gl);
    gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE); /* the scenes' conventions, at no cost in the shaders */
    gl->Disable(GL_DITHER);
}

/* It stays bound to the second slot. */
static void make_shadow_map(state *r, GLsizei size) {
    static const GLint parameters[][2] = {{GL_TEXTURE_MIN_FILTER, GL_LINEAR},
                                          {GL_TEXTURE_WRAP_S, GL_CLAMP_TO_EDGE},
                                          {GL_TEXTURE_WRAP_T, GL_CLAMP_TO_EDGE},
                                          {GL_TEXTURE_COMPARE_MODE, GL_COMPARE_REF_TO_TEXTURE}};
    const opengl *gl = &r->gl;
    gl->ActiveTexture(GL_TEXTURE1);
    GLuint map = bind_new_texture(gl);
    for (size_t i = 0; i < COUNT_OF(parameters); i++)
        gl->TexParameteri(GL_TEXTURE_2D, (GLenum)parameters[i][0], parameters[i][1]);
    gl->TexImage2D(GL_TEXTURE_2D, 0, GL_DEPTH_COMPONENT24, size, size, 0, GL_DEPTH_COMPONENT, GL_UNSIGNED_INT, NULL);
    r->shadows = bind_new_framebuffer(gl);
    attach_target(gl, GL_DEPTH_ATTACHMENT, map);
    gl->DrawBuffer(GL_NONE);
    check_framebuffer(gl);
}

static void *open_opengl(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    state *r = allocate(1, sizeof *r);
    const opengl *gl = &r->gl;
    opengl_open(&r->gl, threads);
    opengl_describe(gl, description, DESCRIPTION_SIZE);
    make_framebuffers(r, s);
    for (uint32_t i = 0; i < s->mesh_count; i++) r->meshes[i] = make_mesh(gl, &s->meshes[i]);
    for (uint32_t i = 0; i < s->texture_count; i++) r->textures[i] = make_texture(gl, &s->textures[i]);
    if (s->shadow_size) make_shadow_map(r, (GLsizei)s->shadow_size);
    for (uint32_t i = 0; i < PROGRAM_COUNT; i++)
        if (s->program_mask >> i & 1) r->programs[i] = make_program(gl, &glsl_programs[i]);
    return r;
}

static void set_enabled(const opengl *gl, GLenum capability, bool enabled) {
    (enabled ? gl->Enable : gl->Disable)(capability);
}

/* `last` is the pass's previous draw, if any. */
static void change_state(const state *r, const draw *d, const draw *last) {
    const opengl *gl = &r->gl;
    if (!last || d->program != last->program) gl->UseProgram(r->programs[d->program].name);
    if (!last || d->mesh != last->mesh) gl->BindVertexArray(r->meshes[d->mesh]);
    if (!last || d->cull != last->cull) set_enabled(gl, GL_CULL_FACE, d->cull);
    if (!last || d->depth != last->depth) {
        set_enabled(gl, GL_DEPTH_TEST, d->depth != DEPTH_NONE);
        gl->DepthMask(d->depth == DEPTH_TEST_AND_WRITE);
    }
    if (!last || d->blend != last->blend) {
        set_enabled(gl, GL_BLEND, d->blend != BLEND_NONE);
        gl->BlendFunc(GL_SRC_ALPHA, d->blend == BLEND_ADD ? GL_ONE : GL_ONE_MINUS_SRC_ALPHA);
    }
}

static void submit(state *r, const scene *s, const draw *d) {
    const opengl *gl = &r->gl;
    for (uint32_t i = 0; i < program_texture_count(d->program); i++) {
        if (r->bound_textures[i] == r->textures[d->textures[i]]) continue;
        r->bound_textures[i] = r->textures[d->textures[i]];
        gl->ActiveTexture(GL_TEXTURE0 + i);
        gl->BindTexture(GL_TEXTURE_2D, r->bound_textures[i]);
    }
    const linked_program *p = &r->programs[d->program];
    gl->Uniform4fv(p->vertex_uniforms, (GLsizei)program_vertex_rows(d->program), (const GLfloat *)&d->vertex);
    if (p->fragment_uniforms >= 0)
        gl->Uniform4fv(p->fragment_uniforms, sizeof d->fragment / 16, (const GLfloat *)&d->fragment);
    const mesh *m = &s->meshes[d->mesh];
    gl->DrawRangeElements(GL_TRIANGLES, 0, m->vertex_count - 1, (GLsizei)m->index_count, GL_UNSIGNED_SHORT, NULL);
}

static void begin_pass(const opengl *gl, GLuint framebuffer, uint32_t width, uint32_t height, GLbitfield cleared) {
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    gl->Viewport(0, 0, (GLsizei)width, (GLsizei)height);
    gl->DepthMask(GL_TRUE);
    gl->Clear(cleared);
}

static void submit_range(state *r, const scene *s, uint32_t first, uint32_t end) {
    for (uint32_t i = first; i < end; i++) {
        change_state(r, &s->draws[i], i > first ? &s->draws[i - 1] : NULL);
        submit(r, s, &s->draws[i]);
    }
}

static void resolve(const state *r, GLint width, GLint height) {
    r->gl.BindFramebuffer(GL_DRAW_FRAMEBUFFER, r->resolved);
    r->gl.BlitFramebuffer(0, 0, width, height, 0, 0, width, height, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    r->gl.BindFramebuffer(GL_READ_FRAMEBUFFER, r->resolved);
}

static void draw_frame(void *opened, const scene *s, void *pixels) {
    state *r = opened;
    const opengl *gl = &r->gl;
    if (s->shadow_size) {
        begin_pass(gl, r->shadows, s->shadow_size, s->shadow_size, GL_DEPTH_BUFFER_BIT);
        submit_range(r, s, 0, s->shadow_draw_count);
    }
    gl->ClearColor(s->clear_color[0], s->clear_color[1], s->clear_color[2], s->clear_color[3]);
    begin_pass(gl, r->drawn, s->width, s->height,
               GL_COLOR_BUFFER_BIT | (s->has_depth ? GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT : 0));
    submit_range(r, s, s->shadow_draw_count, s->draw_count);
    if (s->samples) resolve(r, (GLint)s->width, (GLint)s->height);
    gl->ReadPixels(0, 0, (GLsizei)s->width, (GLsizei)s->height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
}

static void close_opengl(void *opened) {
    opengl_close(&((state *)opened)->gl);
    free(opened);
}

const renderer opengl_renderer = {"opengl", open_opengl, draw_frame, close_opengl};
