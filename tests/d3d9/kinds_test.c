/* What holds for every kind of object: a full table of methods, no memory left behind, and use from several threads. */
#include "assembler.h"
#include "rig.h"

#include <malloc.h>
#include <pthread.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || __has_feature(address_sanitizer) ||               \
    __has_feature(thread_sanitizer)
enum { CYCLES = 2000 };
size_t __sanitizer_get_current_allocated_bytes(void); /* NOLINT: the sanitizers' name */
static size_t bytes_in_use(void) { return __sanitizer_get_current_allocated_bytes(); }
#else
enum { CYCLES = 100000 };

/* glibc keeps a few freed blocks of each small size and counts them as in use. With all kept, that part is constant. */
static void fill_allocator_cache(void) {
    for (size_t size = 24; size <= 1032; size += 16) {
        void *volatile blocks[64];
        for (int i = 0; i < 64; i++) blocks[i] = malloc(size);
        for (int i = 0; i < 64; i++) free(blocks[i]);
    }
}

static size_t bytes_in_use(void) {
    fill_allocator_cache();
    struct mallinfo2 heap = mallinfo2();
    return heap.uordblks + heap.hblkhd;
}
#endif

enum { DRAW_EVERY = 50 };

static assembly vertex_code, pixel_code;

static void prepare(void) {
    cr_assert(assemble("vs_2_0\ndcl_position v0\nmov oPos, v0", &vertex_code));
    cr_assert(assemble("ps_2_0\nmov oC0, c0", &pixel_code));
    OK(SetFVF, rig, D3DFVF_XYZ);
}

static void draw(void) {
    static const float corners[3][3] = {{-1, -1, 0}, {-1, 1, 0}, {1, 1, 0}};
    OK(DrawPrimitiveUP, rig, D3DPT_TRIANGLELIST, 1, corners, sizeof *corners);
}

static void *make_texture(void) { return rig_texture(4, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM); }
static void *make_plain(void) { return rig_plain(4, 4, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT); }
static void *make_target(void) { return rig_target(RIG_WIDTH, RIG_HEIGHT, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE); }
static void *make_vertices(void) { return rig_vertices(36, D3DPOOL_DEFAULT); }

/* Defines a function that makes a device call, with `&made` among the arguments. */
#define MAKER(name, Interface, method, ...)                                                                            \
    static void *make_##name(void) {                                                                                   \
        Interface *made; /* NOLINT(bugprone-macro-parentheses): a type */                                              \
        OK(method, rig, __VA_ARGS__);                                                                                  \
        return made;                                                                                                   \
    }

static const D3DVERTEXELEMENT9 elements[] = {{0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0}, D3DDECL_END()};

MAKER(cube, IDirect3DCubeTexture9, CreateCubeTexture, 2, 0, 0, D3DFMT_R5G6B5, D3DPOOL_DEFAULT, &made, NULL)
MAKER(volumes, IDirect3DVolumeTexture9, CreateVolumeTexture, 2, 2, 2, 0, D3DUSAGE_DYNAMIC, D3DFMT_L8, D3DPOOL_DEFAULT,
      &made, NULL)
MAKER(depth, IDirect3DSurface9, CreateDepthStencilSurface, RIG_WIDTH, RIG_HEIGHT, D3DFMT_D24S8, D3DMULTISAMPLE_NONE, 0,
      FALSE, &made, NULL)
MAKER(indices, IDirect3DIndexBuffer9, CreateIndexBuffer, 6, 0, D3DFMT_INDEX16, D3DPOOL_DEFAULT, &made, NULL)
MAKER(declaration, IDirect3DVertexDeclaration9, CreateVertexDeclaration, elements, &made)
MAKER(vertex_shader, IDirect3DVertexShader9, CreateVertexShader, (const DWORD *)vertex_code.tokens, &made)
MAKER(pixel_shader, IDirect3DPixelShader9, CreatePixelShader, (const DWORD *)pixel_code.tokens, &made)
MAKER(query, IDirect3DQuery9, CreateQuery, D3DQUERYTYPE_OCCLUSION, &made)
MAKER(block, IDirect3DStateBlock9, CreateStateBlock, D3DSBT_ALL, &made)
MAKER(chain, IDirect3DSwapChain9, CreateAdditionalSwapChain, (D3DPRESENT_PARAMETERS[]){rig_parameters()}, &made)

static void *make_volume(void) {
    IDirect3DVolumeTexture9 *texture = make_volumes();
    IDirect3DVolume9 *volume;
    OK(GetVolumeLevel, texture, 1, &volume);
    rig_release(texture);
    return volume;
}

/* Each of these draws with the object, and some leave it bound, so that it outlives its last reference. */

static void use_texture(void *texture) {
    OK(SetTexture, rig, 0, texture);
    draw();
}

static void use_plain(void *surface) { OK(ColorFill, rig, surface, NULL, 0); }

static void use_target(void *surface) {
    OK(SetRenderTarget, rig, 0, surface);
    draw();
}

static void use_depth(void *surface) {
    OK(SetDepthStencilSurface, rig, surface);
    draw();
}

static void use_vertices(void *buffer) {
    OK(SetStreamSource, rig, 0, buffer, 0, 12);
    OK(DrawPrimitive, rig, D3DPT_TRIANGLELIST, 0, 1);
}

static void use_indices(void *buffer) {
    IDirect3DVertexBuffer9 *vertices = make_vertices();
    OK(SetStreamSource, rig, 0, vertices, 0, 12);
    OK(SetIndices, rig, buffer);
    OK(DrawIndexedPrimitive, rig, D3DPT_TRIANGLELIST, 0, 0, 3, 0, 1);
    rig_release(vertices);
}

static void use_declaration(void *declaration) {
    OK(SetVertexDeclaration, rig, declaration);
    draw();
}

static void use_vertex_shader(void *shader) {
    OK(SetVertexShader, rig, shader);
    draw();
}

static void use_pixel_shader(void *shader) {
    OK(SetPixelShader, rig, shader);
    draw();
}

static void use_query(void *query) {
    OK(Issue, (IDirect3DQuery9 *)query, D3DISSUE_BEGIN);
    draw();
    OK(Issue, (IDirect3DQuery9 *)query, D3DISSUE_END);
}

static void use_block(void *block) {
    OK(Apply, (IDirect3DStateBlock9 *)block);
    draw();
}

static void use_chain(void *chain) { OK(Present, (IDirect3DSwapChain9 *)chain, NULL, NULL, NULL, NULL, 0); }

static void use_volume(void *volume) {
    D3DLOCKED_BOX locked;
    OK(LockBox, (IDirect3DVolume9 *)volume, &locked, NULL, 0);
}

typedef struct kind {
    const char *name;
    size_t table_size;
    void *(*make)(void);
    void (*use)(void *object);
} kind;

#define KIND(name, Interface, use)                                                                                     \
    { #name, sizeof(Interface##Vtbl), make_##name, use }

static const kind kinds[] = {
    KIND(texture, IDirect3DTexture9, use_texture),
    KIND(cube, IDirect3DCubeTexture9, use_texture),
    KIND(volumes, IDirect3DVolumeTexture9, use_texture),
    KIND(volume, IDirect3DVolume9, use_volume),
    KIND(plain, IDirect3DSurface9, use_plain),
    KIND(target, IDirect3DSurface9, use_target),
    KIND(depth, IDirect3DSurface9, use_depth),
    KIND(vertices, IDirect3DVertexBuffer9, use_vertices),
    KIND(indices, IDirect3DIndexBuffer9, use_indices),
    KIND(declaration, IDirect3DVertexDeclaration9, use_declaration),
    KIND(vertex_shader, IDirect3DVertexShader9, use_vertex_shader),
    KIND(pixel_shader, IDirect3DPixelShader9, use_pixel_shader),
    KIND(query, IDirect3DQuery9, use_query),
    KIND(block, IDirect3DStateBlock9, use_block),
    KIND(chain, IDirect3DSwapChain9Ex, use_chain),
};

enum { KINDS = sizeof kinds / sizeof *kinds };

static void expect_full_table(const char *name, const void *object, size_t size) {
    const char *table = (const char *)((const IUnknown *)object)->lpVtbl;
    for (size_t at = 0; at < size; at += sizeof(void *)) {
        void *method;
        memcpy(&method, table + at, sizeof method);
        cr_expect_not_null(method, "%s has no method %zu", name, at / sizeof method);
    }
}

Test(kinds, every_method_of_every_interface_is_present, .init = rig_open_ex, .fini = rig_close) {
    prepare();
    expect_full_table("direct3d", rig_direct3d, sizeof(IDirect3D9ExVtbl));
    expect_full_table("device", rig, sizeof(IDirect3DDevice9ExVtbl));
    for (const kind *one = kinds; one < kinds + KINDS; one++) {
        void *object = one->make();
        expect_full_table(one->name, object, one->table_size);
        rig_release(object);
    }
}

/* Ends by reading a pixel, so that no draw is left waiting with memory of its own. */
static void cycle(const kind *one, int count) {
    for (int i = 0; i < count; i++) {
        void *object = one->make();
        if (i % DRAW_EVERY == 0) one->use(object);
        if (rig_release(object) != 0) cr_assert_fail("a %s kept a reference", one->name);
        if (i % (20 * DRAW_EVERY) == 0) OK(Present, rig, NULL, NULL, NULL, NULL);
    }
    (void)rig_pixel(NULL, 0, 0);
}

/* The slack is for the allocator's rounding. The smallest leak in each use is more. */
Test(kinds, creating_and_releasing_leaves_memory_flat) {
    enum { SLACK = CYCLES / DRAW_EVERY * 2 };
    for (const kind *one = kinds; one < kinds + KINDS; one++) {
        rig_open();
        prepare();
        cycle(one, 2000);
        size_t before = bytes_in_use();
        cycle(one, CYCLES);
        size_t after = bytes_in_use();
        cr_assert_gt(before, 0);
        cr_expect_leq(after, before + SLACK, "%s: from %zu bytes to %zu", one->name, before, after);
        rig_close();
    }
}

/* Makes every kind, and checks that a surface of its own is not disturbed by the other threads. */
static void *work(void *color) {
    for (D3DCOLOR round = 0; round < 20; round++) {
        IDirect3DSurface9 *own = make_plain();
        OK(ColorFill, rig, own, NULL, *(D3DCOLOR *)color + round);
        for (const kind *one = kinds; one < kinds + KINDS; one++) {
            void *object = one->make();
            if (one->use != use_vertices && one->use != use_indices)
                one->use(object); /* another thread's draw unbinds them */
            rig_release(object);
        }
        cr_assert_eq(rig_pixel(own, 3, 3), *(D3DCOLOR *)color + round);
        rig_release(own);
    }
    return NULL;
}

Test(kinds, a_multithreaded_device_takes_calls_from_several_threads, .fini = rig_close) {
    rig_open_with(D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED, rig_parameters());
    prepare();
    D3DCOLOR colors[4] = {0x10000000, 0x20000000, 0x30000000, 0x40000000};
    pthread_t threads[4];
    for (int i = 0; i < 4; i++) cr_assert_eq(pthread_create(&threads[i], NULL, work, &colors[i]), 0);
    for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
    cr_assert_eq(rig_references(rig), 1);
}
