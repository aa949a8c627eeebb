/* IDirect3DQuery9. Commands act in order, so a query is ready as soon as it has ended.
 *
 * A draw names one counter of the core. While several occlusion queries run they share it, and it is read and
 * added to them all whenever one begins or ends. A query that runs alone takes the counter with it unread. */
#include "d3d9/device.h"

#include <stdlib.h>

/* Timestamps count how many were taken, so that no run differs from another. This is the rate they claim. */
enum { CLOCK_RATE = 1000000 };

typedef enum query_phase { NEW, BEGUN, ENDED } query_phase;

typedef struct gr_d3d9_query {
    gr_d3d9_object object;
    struct gr_d3d9_query *next; /* in the device's `counting` list */
    D3DQUERYTYPE type;
    query_phase phase;
    uint64_t value;
    gr_query counter; /* yet to be added to `value` */
} gr_d3d9_query;

/* 0 if the type is not supported. */
static DWORD data_size(D3DQUERYTYPE type) {
    switch (type) {
    case D3DQUERYTYPE_EVENT:
    case D3DQUERYTYPE_OCCLUSION:
    case D3DQUERYTYPE_TIMESTAMPDISJOINT: return sizeof(DWORD);
    case D3DQUERYTYPE_TIMESTAMP:
    case D3DQUERYTYPE_TIMESTAMPFREQ: return sizeof(UINT64);
    default: return 0;
    }
}

static void discard_counter(gr_d3d9_device *device, gr_query *counter) {
    if (counter->id) gr_query_destroy(device->context, *counter);
    counter->id = 0;
}

/* Reads and discards a counter. None reads as 0. */
static HRESULT take_count(gr_d3d9_device *device, gr_query *counter, uint64_t *samples) {
    *samples = 0;
    HRESULT result = counter->id ? gr_d3d9_core(device, gr_query_read(device->context, *counter, samples)) : D3D_OK;
    discard_counter(device, counter);
    return result;
}

/* Credits the running queries with the samples so far, and gives later draws a new counter. */
static HRESULT restart_counter(gr_d3d9_device *device) {
    uint64_t samples;
    GR_D3D9_TRY(take_count(device, &device->state.query, &samples));
    for (gr_d3d9_query *query = device->counting; query; query = query->next) query->value += samples;
    return gr_d3d9_core(device, gr_query_create(device->context, &device->state.query));
}

static HRESULT stop_counting(gr_d3d9_query *query) {
    gr_d3d9_device *device = query->object.device;
    HRESULT result = D3D_OK;
    if (device->counting == query && !query->next) {
        query->counter = device->state.query;
        device->state.query.id = 0;
    } else {
        result = restart_counter(device);
    }
    gr_d3d9_query **link = &device->counting;
    while (*link != query) link = &(*link)->next;
    *link = query->next;
    query->phase = ENDED;
    return result;
}

static HRESULT issue_occlusion(gr_d3d9_query *query, bool begin) {
    gr_d3d9_device *device = query->object.device;
    bool was_counting = query->phase == BEGUN;
    if (was_counting) GR_D3D9_TRY(stop_counting(query));
    if (was_counting && !begin) return D3D_OK;
    discard_counter(device, &query->counter);
    query->value = 0;
    query->phase = ENDED;
    if (!begin) return D3D_OK;
    GR_D3D9_TRY(restart_counter(device));
    query->next = device->counting;
    device->counting = query;
    query->phase = BEGUN;
    return D3D_OK;
}

static HRESULT WINAPI query_Issue(IDirect3DQuery9 *self, DWORD flags) {
    gr_d3d9_query *query = (gr_d3d9_query *)self;
    GR_D3D9_DEVICE_METHOD(query->object.device);
    if (!(flags & (D3DISSUE_BEGIN | D3DISSUE_END)))
        return GR_D3D9_INVALID(device, "use D3DISSUE_BEGIN or D3DISSUE_END");
    bool begin = !(flags & D3DISSUE_END);
    if (query->type == D3DQUERYTYPE_OCCLUSION) return issue_occlusion(query, begin);
    if (!begin) query->phase = ENDED;
    if (begin && query->type == D3DQUERYTYPE_TIMESTAMPDISJOINT) query->phase = BEGUN;
    if (!begin && query->type == D3DQUERYTYPE_TIMESTAMP) query->value = ++device->clock;
    return D3D_OK;
}

/* A caller who offers 8 bytes for an occlusion count gets all 64 bits. */
static HRESULT WINAPI query_GetData(IDirect3DQuery9 *self, void *data, DWORD size, DWORD flags) {
    gr_d3d9_query *query = (gr_d3d9_query *)self;
    GR_D3D9_DEVICE_METHOD(query->object.device);
    (void)flags; /* nothing waits for a flush */
    if (size) GR_D3D9_REQUIRE(device, data);
    if (query->phase == BEGUN) return S_FALSE;
    if (size == 0) return S_OK;
    if (query->phase == NEW) { /* as Windows answers */
        memset(data, 0xdd, gr_min_u32(size, data_size(query->type)));
        return S_OK;
    }
    uint64_t samples;
    GR_D3D9_TRY(take_count(device, &query->counter, &samples));
    query->value += samples;
    DWORD available = query->type == D3DQUERYTYPE_OCCLUSION ? sizeof query->value : data_size(query->type);
    memcpy(data, &query->value, gr_min_u32(size, available));
    return S_OK;
}

static D3DQUERYTYPE WINAPI query_GetType(IDirect3DQuery9 *self) { return ((gr_d3d9_query *)self)->type; }
static DWORD WINAPI query_GetDataSize(IDirect3DQuery9 *self) { return data_size(((gr_d3d9_query *)self)->type); }

static void destroy(gr_d3d9_object *object) {
    gr_d3d9_query *query = (gr_d3d9_query *)object;
    if (query->type == D3DQUERYTYPE_OCCLUSION && query->phase == BEGUN) stop_counting(query);
    discard_counter(object->device, &query->counter);
    free(query);
}

GR_D3D9_OBJECT_METHODS(query, IDirect3DQuery9)

static const IDirect3DQuery9Vtbl query_methods = {GR_D3D9_OBJECT_SLOTS(query), .GetType = query_GetType,
                                                  .GetDataSize = query_GetDataSize, .Issue = query_Issue,
                                                  .GetData = query_GetData};
static const gr_d3d9_class query_class = {&query_methods, {&IID_IDirect3DQuery9}, 0, destroy};

/* With no `out` it only says whether the type is supported. */
static HRESULT WINAPI device_CreateQuery(IDirect3DDevice9Ex *self, D3DQUERYTYPE type, IDirect3DQuery9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    if (!data_size(type)) return GR_D3D9_REFUSE(device, D3DERR_NOTAVAILABLE, "query type %u is not supported", type);
    if (!out) return D3D_OK;
    gr_d3d9_query *query = calloc(1, sizeof *query);
    if (!query) return GR_D3D9_NO_MEMORY(device);
    gr_d3d9_object_init(&query->object, &query_class, device);
    query->type = type;
    query->value = type == D3DQUERYTYPE_EVENT ? TRUE : type == D3DQUERYTYPE_TIMESTAMPFREQ ? CLOCK_RATE : 0;
    if (type == D3DQUERYTYPE_EVENT) query->phase = ENDED;
    *out = gr_d3d9_share(&query->object);
    return D3D_OK;
}

void gr_d3d9_add_query_methods(gr_d3d9_device_methods *methods) { methods->CreateQuery = device_CreateQuery; }
