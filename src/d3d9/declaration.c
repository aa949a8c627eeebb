#include "d3d9/declaration.h"

#include "d3d9/slots.h"

#include <stdlib.h>

enum { END_STREAM = 0xff, MAX_TEXTURE_COORDINATES = 8 };

static HRESULT WINAPI declaration_GetDeclaration(IDirect3DVertexDeclaration9 *self, D3DVERTEXELEMENT9 *elements,
                                                 UINT *count) {
    const gr_d3d9_declaration *declaration = (gr_d3d9_declaration *)self;
    GR_D3D9_ENTER(declaration->object.device);
    GR_D3D9_REQUIRE(declaration->object.device, count);
    *count = declaration->count;
    if (elements) memcpy(elements, declaration->elements, declaration->count * sizeof *elements);
    return D3D_OK;
}

static void destroy(gr_d3d9_object *object) { free(object); }

GR_D3D9_OBJECT_METHODS(declaration, IDirect3DVertexDeclaration9)

static const IDirect3DVertexDeclaration9Vtbl declaration_methods = {GR_D3D9_OBJECT_SLOTS(declaration),
                                                                    .GetDeclaration = declaration_GetDeclaration};
static const gr_d3d9_class declaration_class = {&declaration_methods, {&IID_IDirect3DVertexDeclaration9}, 0, destroy};

/* `count` leaves out D3DDECL_END. */
static gr_d3d9_declaration *create(gr_d3d9_device *device, const D3DVERTEXELEMENT9 *elements, UINT count, DWORD fvf) {
    gr_d3d9_declaration *declaration = calloc(1, sizeof *declaration + (count + 1) * sizeof *elements);
    if (!declaration) return NULL;
    gr_d3d9_object_init(&declaration->object, &declaration_class, device);
    declaration->fvf = fvf;
    declaration->count = count + 1;
    memcpy(declaration->elements, elements, count * sizeof *elements);
    declaration->elements[count] = (D3DVERTEXELEMENT9)D3DDECL_END();
    gr_d3d9_layout_init(&declaration->layout, elements, count);
    return declaration;
}

typedef struct element_list {
    D3DVERTEXELEMENT9 elements[7 + MAX_TEXTURE_COORDINATES];
    UINT count, size;
} element_list;

static void add(element_list *list, DWORD type, D3DDECLUSAGE usage, DWORD index) {
    list->elements[list->count++] =
        (D3DVERTEXELEMENT9){0, (WORD)list->size, (BYTE)type, D3DDECLMETHOD_DEFAULT, (BYTE)usage, (BYTE)index};
    list->size += type <= D3DDECLTYPE_FLOAT4 ? 4 * (type + 1) : 4;
}

static DWORD floats(DWORD count) { return D3DDECLTYPE_FLOAT1 + count - 1; }

/* The last of the "betas" after the position holds matrix indices if the code says so, or if there are five. */
static void add_blend_elements(element_list *list, DWORD fvf, DWORD betas) {
    bool as_color = fvf & D3DFVF_LASTBETA_D3DCOLOR, as_bytes = fvf & D3DFVF_LASTBETA_UBYTE4;
    if (as_color && betas == 2) { /* Windows reads this one as packed weights and then plain indices */
        add(list, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_BLENDWEIGHT, 0);
        add(list, D3DDECLTYPE_UBYTE4, D3DDECLUSAGE_BLENDINDICES, 0);
        return;
    }
    bool has_indices = as_color || as_bytes || betas == 5;
    DWORD weights = betas - has_indices;
    if (weights) add(list, floats(weights), D3DDECLUSAGE_BLENDWEIGHT, 0);
    DWORD index_type = as_bytes ? D3DDECLTYPE_UBYTE4 : as_color ? D3DDECLTYPE_D3DCOLOR : D3DDECLTYPE_FLOAT1;
    if (has_indices) add(list, index_type, D3DDECLUSAGE_BLENDINDICES, 0);
}

static element_list elements_of_fvf(DWORD fvf) {
    element_list list = {0};
    DWORD position = fvf & D3DFVF_POSITION_MASK;
    if (position == D3DFVF_XYZRHW)
        add(&list, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0);
    else if (position)
        add(&list, floats(position == D3DFVF_XYZW ? 4 : 3), D3DDECLUSAGE_POSITION, 0);
    if (position >= D3DFVF_XYZB1 && position <= D3DFVF_XYZB5)
        add_blend_elements(&list, fvf, (position - D3DFVF_XYZB1) / 2 + 1);
    if (fvf & D3DFVF_NORMAL) add(&list, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL, 0);
    if (fvf & D3DFVF_PSIZE) add(&list, D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE, 0);
    if (fvf & D3DFVF_DIFFUSE) add(&list, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0);
    if (fvf & D3DFVF_SPECULAR) add(&list, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1);
    static const DWORD sizes[4] = {[D3DFVF_TEXTUREFORMAT1] = 1,
                                   [D3DFVF_TEXTUREFORMAT2] = 2,
                                   [D3DFVF_TEXTUREFORMAT3] = 3,
                                   [D3DFVF_TEXTUREFORMAT4] = 4};
    DWORD sets = gr_min_u32((fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT, MAX_TEXTURE_COORDINATES);
    for (DWORD i = 0; i < sets; i++) add(&list, floats(sizes[fvf >> (16 + 2 * i) & 3]), D3DDECLUSAGE_TEXCOORD, i);
    return list;
}

/* Programs use a handful of codes, so a list is enough. */
gr_d3d9_declaration *gr_d3d9_declaration_of_fvf(gr_d3d9_device *device, DWORD fvf) {
    for (gr_d3d9_declaration *known = device->fvf_declarations; known; known = known->next)
        if (known->fvf == fvf) return known;
    element_list list = elements_of_fvf(fvf);
    gr_d3d9_declaration *declaration = create(device, list.elements, list.count, fvf);
    if (!declaration) return NULL;
    gr_d3d9_hold(&declaration->object);
    declaration->next = device->fvf_declarations;
    device->fvf_declarations = declaration;
    return declaration;
}

void gr_d3d9_drop_fvf_declarations(gr_d3d9_device *device) {
    while (device->fvf_declarations) {
        gr_d3d9_declaration *first = device->fvf_declarations;
        device->fvf_declarations = first->next;
        gr_d3d9_drop(&first->object);
    }
}

/* The code that gives exactly these elements and has a position, or 0. */
static DWORD fvf_of_elements(const D3DVERTEXELEMENT9 *elements, UINT count) {
    DWORD fvf = 0;
    for (const D3DVERTEXELEMENT9 *element = elements; element < elements + count; element++) {
        static const DWORD size_codes[4] = {D3DFVF_TEXTUREFORMAT1, D3DFVF_TEXTUREFORMAT2, D3DFVF_TEXTUREFORMAT3,
                                            D3DFVF_TEXTUREFORMAT4};
        switch (element->Usage) {
        case D3DDECLUSAGE_POSITION: fvf |= element->Type == D3DDECLTYPE_FLOAT4 ? D3DFVF_XYZW : D3DFVF_XYZ; break;
        case D3DDECLUSAGE_POSITIONT: fvf |= D3DFVF_XYZRHW; break;
        case D3DDECLUSAGE_NORMAL: fvf |= D3DFVF_NORMAL; break;
        case D3DDECLUSAGE_PSIZE: fvf |= D3DFVF_PSIZE; break;
        case D3DDECLUSAGE_COLOR: fvf |= element->UsageIndex ? D3DFVF_SPECULAR : D3DFVF_DIFFUSE; break;
        case D3DDECLUSAGE_TEXCOORD:
            fvf = (fvf + D3DFVF_TEX1) | size_codes[element->Type % 4] << (16 + element->UsageIndex % 8 * 2);
            break;
        default: return 0;
        }
    }
    element_list list = elements_of_fvf(fvf);
    bool same = list.count == count && memcmp(list.elements, elements, count * sizeof *elements) == 0;
    return same && fvf & D3DFVF_POSITION_MASK ? fvf : 0;
}

static const char *fault_of(const D3DVERTEXELEMENT9 *element) {
    if (element->Stream >= GR_D3D9_STREAMS) return "its stream is not below 16";
    if (element->Offset % 4) return "its offset is not a multiple of 4";
    if (element->Type >= D3DDECLTYPE_UNUSED) return "its type is D3DDECLTYPE_UNUSED or unknown";
    if (element->Method != D3DDECLMETHOD_DEFAULT) return "its method needs tessellation";
    if (element->Usage > MAXD3DDECLUSAGE || element->UsageIndex > MAXD3DDECLUSAGEINDEX) return "its usage is unknown";
    return NULL;
}

static HRESULT WINAPI device_CreateVertexDeclaration(IDirect3DDevice9Ex *self, const D3DVERTEXELEMENT9 *elements,
                                                     IDirect3DVertexDeclaration9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = NULL;
    GR_D3D9_REQUIRE(device, elements);
    UINT count = 0;
    for (; elements[count].Stream != END_STREAM; count++) {
        const char *fault = count < MAXD3DDECLLENGTH ? fault_of(&elements[count]) : "it must be D3DDECL_END";
        if (fault) return GR_D3D9_REFUSE(device, E_FAIL, "element %u: %s", count, fault);
    }
    gr_d3d9_declaration *declaration = create(device, elements, count, fvf_of_elements(elements, count));
    if (!declaration) return GR_D3D9_NO_MEMORY(device);
    *out = gr_d3d9_share(&declaration->object);
    return D3D_OK;
}

static HRESULT WINAPI device_SetVertexDeclaration(IDirect3DDevice9Ex *self, IDirect3DVertexDeclaration9 *declaration) {
    GR_D3D9_DEVICE_METHOD(self);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_DECLARATION, declaration);
}

static HRESULT WINAPI device_GetVertexDeclaration(IDirect3DDevice9Ex *self, IDirect3DVertexDeclaration9 **out) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, out);
    *out = gr_d3d9_share(device->bound[GR_D3D9_BIND_DECLARATION]);
    return D3D_OK;
}

static HRESULT WINAPI device_SetFVF(IDirect3DDevice9Ex *self, DWORD fvf) {
    GR_D3D9_DEVICE_METHOD(self);
    if (fvf == 0) return D3D_OK; /* leaves the declaration alone */
    gr_d3d9_declaration *declaration = gr_d3d9_declaration_of_fvf(device, fvf);
    if (!declaration) return GR_D3D9_NO_MEMORY(device);
    return gr_d3d9_set_binding(device, GR_D3D9_BIND_DECLARATION, declaration);
}

static HRESULT WINAPI device_GetFVF(IDirect3DDevice9Ex *self, DWORD *fvf) {
    GR_D3D9_DEVICE_METHOD(self);
    GR_D3D9_REQUIRE(device, fvf);
    const gr_d3d9_declaration *declaration = (gr_d3d9_declaration *)device->bound[GR_D3D9_BIND_DECLARATION];
    *fvf = declaration ? declaration->fvf : 0;
    return D3D_OK;
}

void gr_d3d9_add_declaration_methods(gr_d3d9_device_methods *methods) {
    methods->CreateVertexDeclaration = device_CreateVertexDeclaration;
    methods->SetVertexDeclaration = device_SetVertexDeclaration;
    methods->GetVertexDeclaration = device_GetVertexDeclaration;
    methods->SetFVF = device_SetFVF;
    methods->GetFVF = device_GetFVF;
}
