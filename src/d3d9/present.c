/* Presenting a frame, and reading it back. */
#include "d3d9/swap_chain.h"
#include "d3d9/trace.h"

#include <stdlib.h>

static gr_texture *texture_of(gr_d3d9_surface *buffer) { return &buffer->level.image->texture; }

/* The surfaces stay where they are and their contents move up. The last one gets `spare`. */
static void rotate(gr_d3d9_swap_chain *chain, gr_texture spare) {
    gr_d3d9_device *device = chain->object.device;
    UINT count = chain->parameters.BackBufferCount;
    for (UINT i = 0; i < count; i++)
        *texture_of(chain->buffers[i]) = i + 1 < count ? *texture_of(chain->buffers[i + 1]) : spare;
    for (uint32_t i = 0; i < GR_D3D9_TARGETS; i++)
        if (device->attachments[i] && device->attachments[i]->container == &chain->object)
            gr_d3d9_attach(device, i, device->attachments[i]);
}

/* Reads part of the front buffer as A8R8G8B8. It is black before the first frame. */
static HRESULT read_colors(gr_d3d9_swap_chain *chain, gr_box part, void *pixels, gr_pitch pitch) {
    gr_d3d9_device *device = chain->object.device;
    gr_blit_desc convert = {.source = {chain->front, 0, part}};
    gr_texture_desc desc = {.width = part.width, .height = part.height, .format = GR_FORMAT_BGRA8};
    GR_D3D9_TRY(gr_d3d9_core(device, gr_texture_create(device->context, &desc, &convert.destination.texture)));
    gr_status status = chain->front.id ? gr_blit(device->context, &convert) : GR_OK;
    if (status == GR_OK) status = gr_texture_read(device->context, &convert.destination, pixels, pitch);
    HRESULT result = gr_d3d9_core(device, status);
    gr_texture_destroy(device->context, convert.destination.texture);
    return result;
}

/* The part of a rectangle that lies in the back buffer. It may be empty. */
static gr_box clip_to_buffer(const gr_d3d9_swap_chain *chain, int64_t left, int64_t top, int64_t right,
                             int64_t bottom) {
    int64_t width = chain->parameters.BackBufferWidth, height = chain->parameters.BackBufferHeight;
    left = gr_clamp_i64(left, 0, width);
    top = gr_clamp_i64(top, 0, height);
    return (gr_box){.x = (uint32_t)left,
                    .y = (uint32_t)top,
                    .width = (uint32_t)(gr_clamp_i64(right, left, width) - left),
                    .height = (uint32_t)(gr_clamp_i64(bottom, top, height) - top)};
}

/* Like a display's own table, the ramp changes what is seen and nothing that can be read back. */
static void apply_gamma(const D3DGAMMARAMP *ramp, gr_d3d9_picture picture) {
    bool identity = true;
    for (int i = 0; i < 256; i++)
        identity &= ramp->red[i] >> 8 == i && ramp->green[i] >> 8 == i && ramp->blue[i] >> 8 == i;
    if (identity) return;
    for (size_t i = 0; i < (size_t)picture.width * picture.height; i++) {
        D3DCOLOR color = picture.pixels[i];
        picture.pixels[i] = (D3DCOLOR)(ramp->red[color >> 16 & 255] >> 8 << 16 |
                                       ramp->green[color >> 8 & 255] >> 8 << 8 | ramp->blue[color & 255] >> 8);
    }
}

static HRESULT show(gr_d3d9_swap_chain *chain, const RECT *source, const RECT *destination, HWND window) {
    gr_d3d9_device *device = chain->object.device;
    bool full_screen = !chain->parameters.Windowed;
    if (full_screen) gr_d3d9_screen_raise(&device->screen);
    if (full_screen || !window) window = chain->parameters.hDeviceWindow;
    RECT from = source ? *source : (RECT){0, 0, INT32_MAX, INT32_MAX};
    gr_box part = clip_to_buffer(chain, from.left, from.top, from.right, from.bottom);
    if (!part.width || !part.height || !gr_d3d9_platform_is_visible(window)) return D3D_OK;
    gr_d3d9_picture picture = {part.width, part.height, calloc((size_t)part.width * part.height, sizeof(D3DCOLOR))};
    if (!picture.pixels) return GR_D3D9_NO_MEMORY(device);
    gr_format format = chain->buffers[0]->level.image->format->stored;
    gr_region region = {chain->front, 0, part};
    HRESULT result =
        format == GR_FORMAT_BGRA8 || format == GR_FORMAT_BGRX8
            ? gr_d3d9_core(device, gr_texture_read(device->context, &region, picture.pixels, (gr_pitch){0}))
            : read_colors(chain, part, picture.pixels, (gr_pitch){0});
    if (SUCCEEDED(result)) {
        if (full_screen) apply_gamma(&device->gamma, picture);
        gr_d3d9_platform_show(picture, window, destination, full_screen);
    }
    free(picture.pixels);
    return result;
}

/* Unless the swap effect is a flip the frame is copied, so a lone back buffer keeps it, as programs expect. */
HRESULT gr_d3d9_present(gr_d3d9_swap_chain *chain, const RECT *source, const RECT *destination, HWND window) {
    gr_d3d9_device *device = chain->object.device;
    HRESULT state = gr_d3d9_presentation_state(device);
    if (FAILED(state) || state == S_PRESENT_OCCLUDED) return state;
    const gr_d3d9_image *back = chain->buffers[0]->level.image;
    gr_texture_desc front = {.width = back->desc.width,
                             .height = back->desc.height,
                             .format = back->format->stored,
                             .label = "front buffer"};
    if (!chain->front.id) GR_D3D9_TRY(gr_d3d9_core(device, gr_texture_create(device->context, &front, &chain->front)));
    gr_texture spare = back->texture;
    if (chain->parameters.SwapEffect == D3DSWAPEFFECT_FLIP || chain->parameters.SwapEffect == D3DSWAPEFFECT_FLIPEX) {
        spare = chain->front;
        chain->front = back->texture;
    } else {
        gr_blit_desc copy = {.source.texture = back->texture, .destination.texture = chain->front};
        GR_D3D9_TRY(gr_d3d9_core(device, gr_blit(device->context, &copy)));
    }
    rotate(chain, spare);
    chain->present_count++;
    HRESULT put_off = device->trace ? gr_d3d9_trace_present(device) : D3D_OK;
    device->frame++;
    device->has_sorted = false;
    GR_D3D9_TRY(gr_d3d9_core(device, gr_present(device->context, chain->front)));
    GR_D3D9_TRY(put_off);
    GR_D3D9_TRY(show(chain, source, destination, window));
    return state;
}

/* The destination stands for the desktop, with the frame where its window is. The rest of it is left alone. */
HRESULT gr_d3d9_read_front(gr_d3d9_swap_chain *chain, const gr_d3d9_surface *destination) {
    gr_d3d9_device *device = chain->object.device;
    GR_D3D9_REQUIRE(device, destination);
    gr_d3d9_level to = destination->level;
    D3DPOOL pool = to.image->desc.pool;
    if (to.image->desc.format != D3DFMT_A8R8G8B8 || (pool != D3DPOOL_SYSTEMMEM && pool != D3DPOOL_SCRATCH))
        return GR_D3D9_INVALID(device, "the surface must be A8R8G8B8, in D3DPOOL_SYSTEMMEM or D3DPOOL_SCRATCH");
    const D3DPRESENT_PARAMETERS *parameters = &chain->parameters;
    gr_rect window = parameters->Windowed ? gr_d3d9_platform_window_area(parameters->hDeviceWindow) : (gr_rect){0};
    int64_t x = window.x, y = window.y;
    gr_box size = gr_d3d9_level_extent(to), part = clip_to_buffer(chain, -x, -y, size.width - x, size.height - y);
    if (!part.width || !part.height) return D3D_OK;
    gr_box corner = {.x = (uint32_t)(x + part.x), .y = (uint32_t)(y + part.y)};
    GR_D3D9_TRY(read_colors(chain, part, gr_d3d9_level_address(to, corner), gr_d3d9_level_pitch(to)));
    return gr_d3d9_level_touch(to, size, true);
}
