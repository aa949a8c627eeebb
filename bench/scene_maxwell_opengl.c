/* Draws the GLSL of a Maxwell sample through OpenGL. */
#include "opengl.h"
#include "scene_maxwell.h"
#include "support.h"

#include <stdio.h>
#include <stdlib.h>

static void attach_shader(const opengl *gl, GLuint linked, GLenum stage, const char *name, const char *ending) {
    blob file = read_sample_file("cases", name, ending);
    const char *source = (const char *)file.bytes;
    GLuint shader = gl->CreateShader(stage);
    gl->ShaderSource(shader, 1, &source, NULL);
    gl->CompileShader(shader);
    gl->AttachShader(linked, shader);
    free(file.bytes);
}

static GLuint bind_new_buffer(const opengl *gl, GLenum target) {
    GLuint name = 0;
    gl->GenBuffers(1, &name);
    gl->BindBuffer(target, name);
    return name;
}

static void bind_program(const opengl *gl, const char *name) {
    GLuint linked = gl->CreateProgram();
    attach_shader(gl, linked, GL_VERTEX_SHADER, name, ".vert");
    attach_shader(gl, linked, GL_FRAGMENT_SHADER, name, ".frag");
    gl->LinkProgram(linked);
    GLint done = 0;
    gl->GetProgramiv(linked, GL_LINK_STATUS, &done);
    if (!done) die("OpenGL refused the GLSL of %s, which needs version 4.5", name);
    gl->UseProgram(linked);
    gl->BindBufferBase(GL_UNIFORM_BUFFER, 0, bind_new_buffer(gl, GL_UNIFORM_BUFFER));
}

static void bind_vertices(const opengl *gl) {
    GLuint array = 0;
    gl->GenVertexArrays(1, &array);
    gl->BindVertexArray(array);
    bind_new_buffer(gl, GL_ARRAY_BUFFER);
    blob file = read_sample_file("inputs", "vertices", ".bin");
    gl->BufferData(GL_ARRAY_BUFFER, (GLsizeiptr)file.size, file.bytes, GL_STATIC_DRAW);
    free(file.bytes);
    for (GLuint i = 0; i < SAMPLE_ATTRIBUTES; i++) {
        const sample_attribute *a = &sample_attributes[i];
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): OpenGL takes offsets as pointers */
        const void *offset = (const void *)(size_t)a->offset;
        gl->EnableVertexAttribArray(i);
        gl->VertexAttribPointer(i, a->components, a->bytes ? GL_UNSIGNED_BYTE : GL_FLOAT, a->bytes, SAMPLE_STRIDE,
                                offset);
    }
}

static GLuint bind_new_texture(const opengl *gl, GLenum target, GLint filter) {
    GLuint name = 0;
    gl->GenTextures(1, &name);
    gl->BindTexture(target, name);
    gl->TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter);
    return name;
}

static void bind_texture(const opengl *gl, const sample_texture *t) {
    gl->ActiveTexture(GL_TEXTURE0 + (GLenum)t->binding);
    bind_new_texture(gl, t->cube ? GL_TEXTURE_CUBE_MAP : GL_TEXTURE_2D,
                     t->levels > 1 ? GL_LINEAR_MIPMAP_LINEAR : GL_LINEAR);
    blob file = read_sample_file("inputs", t->file, ".bin");
    const uint8_t *texels = file.bytes;
    for (int level = 0, size = t->size; level < t->levels; level++, size /= 2)
        for (GLenum face = 0; face < (t->cube ? 6u : 1u); face++, texels += 4 * (size_t)(size * size))
            gl->TexImage2D(t->cube ? GL_TEXTURE_CUBE_MAP_POSITIVE_X + face : GL_TEXTURE_2D, level, GL_RGBA8, size, size,
                           0, GL_RGBA, GL_UNSIGNED_BYTE, texels);
    free(file.bytes);
}

static void attach_target(const opengl *gl, const scene *s, GLenum attachment, GLint kind, GLenum format, GLenum type) {
    GLuint name = bind_new_texture(gl, GL_TEXTURE_2D, GL_NEAREST);
    gl->TexImage2D(GL_TEXTURE_2D, 0, kind, (GLsizei)s->width, (GLsizei)s->height, 0, format, type, NULL);
    gl->FramebufferTexture2D(GL_FRAMEBUFFER, attachment, GL_TEXTURE_2D, name, 0);
}

static void bind_targets(const opengl *gl, const scene *s) {
    GLuint framebuffer = 0;
    gl->GenFramebuffers(1, &framebuffer);
    gl->BindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    attach_target(gl, s, GL_COLOR_ATTACHMENT0, GL_RGBA, GL_BGRA, GL_UNSIGNED_BYTE);
    if (s->has_depth) {
        attach_target(gl, s, GL_DEPTH_ATTACHMENT, GL_DEPTH_COMPONENT32F, GL_DEPTH_COMPONENT, GL_FLOAT);
        gl->Enable(GL_DEPTH_TEST);
    }
    if (gl->CheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) die("OpenGL refused the targets");
    gl->Viewport(0, 0, (GLsizei)s->width, (GLsizei)s->height);
    gl->ClipControl(GL_UPPER_LEFT, GL_ZERO_TO_ONE);
    gl->ClearColor(s->clear_color[0], s->clear_color[1], s->clear_color[2], s->clear_color[3]);
    gl->Disable(GL_DITHER);
}

static void *open_sample(const scene *s, uint32_t threads, char description[DESCRIPTION_SIZE]) {
    opengl *gl = allocate(1, sizeof *gl);
    opengl_open(gl, threads);
    (void)snprintf(description, DESCRIPTION_SIZE, "%s, OpenGL %s", gl->GetString(GL_RENDERER),
                   gl->GetString(GL_VERSION));
    bind_targets(gl, s);
    gl->Enable(GL_TEXTURE_CUBE_MAP_SEAMLESS);
    for (int i = 0; i < SAMPLE_TEXTURES; i++) bind_texture(gl, &sample_textures[i]);
    bind_program(gl, ((const sample *)s->own)->name);
    bind_vertices(gl);
    return gl;
}

static void draw_frame(void *opened, const scene *s, void *pixels) {
    const opengl *gl = opened;
    const sample *drawn = s->own;
    gl->BufferData(GL_UNIFORM_BUFFER, SAMPLE_UNIFORM_BYTES, drawn->uniforms, GL_STREAM_DRAW);
    gl->Clear(GL_COLOR_BUFFER_BIT | (s->has_depth ? GL_DEPTH_BUFFER_BIT : 0));
    gl->DrawArrays(GL_TRIANGLES, drawn->first_vertex, drawn->vertex_count);
    gl->ReadPixels(0, 0, (GLsizei)s->width, (GLsizei)s->height, GL_BGRA, GL_UNSIGNED_BYTE, pixels);
}

static void close_sample(void *opened) {
    opengl_close(opened);
    free(opened);
}

const renderer sample_opengl_renderer = {"opengl", open_sample, draw_frame, close_sample};
