/* A window with no display. A present ends one of the core's frames, and keeps its picture. */
#include "base/memory.h"
#include "nvn_cpu/accessors.h"
#include "nvn_cpu/memory.h"
#include "nvn_cpu/queue.h"
#include "nvn_cpu/sync.h"

#include <stdlib.h>

enum { MAX_TEXTURES = 4 };

typedef struct builder {
    const NVNdevice *device;
    NVNnativeWindow native;
    NVNtexture *textures[MAX_TEXTURES];
    int count, interval;
} builder;

typedef struct window {
    gr_nvn_object object;
    NVNnativeWindow native;
    gr_nvn_texture_ref textures[MAX_TEXTURES];
    int count, next, interval;
    NVNrectangle crop; /* empty: the whole texture */
    gr_image frame;
    size_t frame_capacity;
} window;

/* The device stays, since programs set it before or after the defaults. */
static void builder_defaults(NVNwindowBuilder *opaque) {
    builder state;
    GR_NVN_LOAD("nvnWindowBuilderSetDefaults", state, opaque);
    state = (builder){.device = state.device, .interval = 1};
    GR_NVN_STORE(opaque, state);
}

GR_NVN_SETTER(WindowBuilder, NVNwindowBuilder, builder, Device, NVNdevice *, device, true, value)
GR_NVN_PLAIN(WindowBuilder, NVNwindowBuilder, builder, NativeWindow, NVNnativeWindow, native)
GR_NVN_PLAIN(WindowBuilder, NVNwindowBuilder, builder, PresentInterval, int, interval)

static void builder_textures(NVNwindowBuilder *opaque, int count, NVNtexture *const *textures) {
    const char *entry = "nvnWindowBuilderSetTextures";
    builder state;
    if (!GR_NVN_LOAD(entry, state, opaque) || !gr_nvn_is_list(NULL, entry, 0, count, MAX_TEXTURES, textures)) return;
    state.count = count;
    for (int i = 0; i < count; i++) state.textures[i] = textures[i];
    GR_NVN_STORE(opaque, state);
}

static window *get(const char *entry, const NVNwindow *opaque) { return gr_nvn_get(entry, GR_NVN_WINDOW, opaque); }

static void release(void *object) { free(((window *)object)->frame.pixels); }

static NVNboolean initialize(NVNwindow *opaque, const NVNwindowBuilder *from) {
    const char *entry = "nvnWindowInitialize";
    builder settings;
    if (!GR_NVN_LOAD(entry, settings, from)) return false;
    gr_nvn_device *device = gr_nvn_get(entry, GR_NVN_DEVICE, settings.device);
    if (!device || !gr_nvn_in_range(device, entry, "the count of textures", settings.count, 1, MAX_TEXTURES))
        return false;
    gr_nvn_texture_ref textures[MAX_TEXTURES] = {0};
    for (int i = 0; i < settings.count; i++)
        if (!gr_nvn_texture_ref_set(entry, &textures[i], settings.textures[i], NULL)) return false;
    window *self = gr_nvn_create(entry, device, GR_NVN_WINDOW, opaque, sizeof *self);
    if (!self) return false;
    self->object.release = release;
    self->native = settings.native;
    self->count = settings.count;
    self->interval = settings.interval;
    memcpy(self->textures, textures, sizeof textures);
    return true;
}

GR_NVN_LIFE(Window, NVNwindow, GR_NVN_WINDOW)

static gr_status show(window *self, gr_texture texture, gr_format format, gr_box box) {
    gr_nvn_device *device = self->object.device;
    size_t bytes = gr_format_row_bytes(format, box.width) * gr_format_row_count(format, box.height);
    if (!gr_reserve(&self->frame.pixels, &self->frame_capacity, bytes, 1))
        return gr_fail(&device->error, GR_ERR_MEMORY, "out of memory for a frame");
    self->frame = (gr_image){box.width, box.height, format, 0, self->frame.pixels};
    gr_region region = {.texture = texture, .box = {.width = box.width, .height = box.height}};
    GR_TRY(gr_nvn_core(device, gr_texture_read(device->context, &region, self->frame.pixels, (gr_pitch){0})));
    return gr_nvn_core(device, gr_present(device->context, texture));
}

/* By blits, so that a capture's frame still follows from its draws. */
static gr_status copy_box(gr_context *context, gr_texture from, gr_box box, bool flip, gr_texture to) {
    uint32_t rows = flip ? 1 : box.height;
    for (uint32_t y = 0; y < box.height; y += rows) {
        gr_blit_desc blit = {
            .source = {from, 0, {.x = box.x, .y = box.y + y, .width = box.width, .height = rows}},
            .destination = {to, 0, {.y = box.height - rows - y, .width = box.width, .height = rows}},
        };
        GR_TRY(gr_blit(context, &blit));
    }
    return GR_OK;
}

static gr_status show_copy(window *self, const gr_nvn_image *image, gr_box box, bool flip) {
    gr_nvn_device *device = self->object.device;
    gr_texture_desc desc = {.width = box.width, .height = box.height, .format = image->format, .label = "window"};
    gr_texture copy = {0};
    GR_TRY(gr_nvn_core(device, gr_texture_create(device->context, &desc, &copy)));
    gr_status status = gr_nvn_core(device, copy_box(device->context, image->texture, box, flip, copy));
    if (status == GR_OK) status = show(self, copy, image->format, box);
    (void)gr_texture_destroy(device->context, copy);
    return status;
}

typedef struct presentation {
    gr_nvn_id window;
    int index;
    NVNrectangle crop;
} presentation;

static gr_status run_present(gr_nvn_queue *queue, const void *arguments) {
    const presentation *p = arguments;
    gr_nvn_device *device = queue->device;
    window *self = gr_nvn_find(GR_NVN_WINDOW, p->window);
    if (!self || self->object.device != device)
        return gr_fail(&device->error, GR_ERR_HANDLE, "the window has been finalized, or is another device's");
    GR_TRY(gr_nvn_complete(device));
    gr_nvn_image image;
    GR_TRY(gr_nvn_image_get(device->memory, &self->textures[p->index], GR_NVN_SAMPLE, &image, &device->error));
    gr_box box = {(uint32_t)p->crop.x, (uint32_t)p->crop.y, 0, (uint32_t)p->crop.width, (uint32_t)p->crop.height, 1};
    if (!box.width || !box.height) box = (gr_box){.width = image.width, .height = image.height};
    if (box.x + box.width > image.width || box.y + box.height > image.height)
        return gr_fail(&device->error, GR_ERR_INVALID,
                       "the crop passes the edge of the %" PRIu32 "x%" PRIu32 " texture", image.width, image.height);
    bool flip = device->origin == NVN_WINDOW_ORIGIN_MODE_LOWER_LEFT;
    if (flip || box.width < image.width || box.height < image.height) return show_copy(self, &image, box, flip);
    return show(self, image.texture, image.format, box);
}

static void present(NVNqueue *opaque, NVNwindow *target, int index) {
    const char *entry = "nvnQueuePresentTexture";
    gr_nvn_queue *queue = gr_nvn_get(entry, GR_NVN_QUEUE, opaque);
    const window *self = get(entry, target);
    if (!queue || !self || !gr_nvn_in_range(queue->device, entry, "the texture's index", index, 0, self->count - 1))
        return;
    gr_nvn_queue_run(queue, entry, run_present, &(presentation){self->object.id, index, self->crop},
                     sizeof(presentation));
}

/* Textures come in turn. */
static bool take_next(const char *entry, NVNwindow *opaque, int *index) {
    window *self = get(entry, opaque);
    if (!self || !gr_nvn_given(self->object.device, entry, "index", index)) return false;
    *index = self->next;
    self->next = (self->next + 1) % self->count;
    return true;
}

static NVNwindowAcquireTextureResult acquire(NVNwindow *opaque, NVNsync *available, int *index) {
    const char *entry = "nvnWindowAcquireTexture";
    gr_nvn_sync *sync = gr_nvn_get(entry, GR_NVN_SYNC, available);
    if (!sync || !take_next(entry, opaque, index)) return NVN_WINDOW_ACQUIRE_TEXTURE_RESULT_NATIVE_ERROR;
    gr_nvn_lock(sync->object.device);
    sync->signalled = true;
    gr_nvn_unlock(sync->object.device);
    return NVN_WINDOW_ACQUIRE_TEXTURE_RESULT_SUCCESS;
}

static NVNqueueAcquireTextureResult queue_acquire(NVNqueue *queue, NVNwindow *opaque, int *index) {
    const char *entry = "nvnQueueAcquireTexture";
    bool taken = gr_nvn_get(entry, GR_NVN_QUEUE, queue) && take_next(entry, opaque, index);
    return taken ? NVN_QUEUE_ACQUIRE_TEXTURE_RESULT_SUCCESS : NVN_QUEUE_ACQUIRE_TEXTURE_RESULT_NATIVE_ERROR;
}

static NVNnativeWindow get_native(const NVNwindow *opaque) {
    const window *self = get("nvnWindowGetNativeWindow", opaque);
    return self ? self->native : NULL;
}

static int get_interval(const NVNwindow *opaque) {
    const window *self = get("nvnWindowGetPresentInterval", opaque);
    return self ? self->interval : 0;
}

static void set_interval(NVNwindow *opaque, int interval) {
    window *self = get("nvnWindowSetPresentInterval", opaque);
    if (self) self->interval = interval;
}

static void set_crop(NVNwindow *opaque, int x, int y, int width, int height) {
    const char *entry = "nvnWindowSetCrop";
    window *self = get(entry, opaque);
    if (!self) return;
    const int values[] = {x, y, width, height};
    for (size_t i = 0; i < GR_COUNT_OF(values); i++)
        if (!gr_nvn_in_range(self->object.device, entry, "a place or size", values[i], 0, GR_MAX_SIZE)) return;
    self->crop = (NVNrectangle){x, y, width, height};
}

static void get_crop(const NVNwindow *opaque, NVNrectangle *crop) {
    const window *self = get("nvnWindowGetCrop", opaque);
    if (self && crop) *crop = self->crop;
}

const gr_image *gr_nvn_window_frame(const NVNwindow *opaque) {
    const window *self = gr_nvn_held(GR_NVN_WINDOW, opaque);
    return self && self->frame.width ? &self->frame : NULL;
}

const gr_nvn_entry gr_nvn_window_entries[] = {
    GR_NVN_ENTRY(WindowBuilderSetDefaults, builder_defaults),
    GR_NVN_SET_ENTRY(WindowBuilder, Device),
    GR_NVN_ACCESS_ENTRIES(WindowBuilder, NativeWindow),
    GR_NVN_ACCESS_ENTRIES(WindowBuilder, PresentInterval),
    GR_NVN_ENTRY(WindowBuilderSetTextures, builder_textures),
    GR_NVN_ENTRY(WindowInitialize, initialize),
    GR_NVN_LIFE_ENTRIES(Window),
    GR_NVN_ENTRY(WindowAcquireTexture, acquire),
    GR_NVN_ENTRY(WindowGetNativeWindow, get_native),
    GR_NVN_ENTRY(WindowGetPresentInterval, get_interval),
    GR_NVN_ENTRY(WindowSetPresentInterval, set_interval),
    GR_NVN_ENTRY(WindowSetCrop, set_crop),
    GR_NVN_ENTRY(WindowGetCrop, get_crop),
    GR_NVN_ENTRY(QueueAcquireTexture, queue_acquire),
    GR_NVN_ENTRY(QueuePresentTexture, present),
    {0},
};
