/* The bridge's parts. A row of the method table gives each argument a kind, which turns the guest's word into what the
 * host's method takes, and afterwards gives the guest what the method wrote. The guest is little-endian, as are we. */
#ifndef GR_GUEST_BRIDGE_H
#define GR_GUEST_BRIDGE_H

#include "base/error.h"
#include "base/memory.h"

#include <goldrast/guest.h>

enum { GR_GUEST_WORDS = 11, GR_GUEST_CLASSES = 32 };
enum { GR_GUEST_ADD_REF = 1, GR_GUEST_RELEASE = 2 }; /* slots */

typedef struct gr_guest_class gr_guest_class;
typedef struct gr_guest_frame gr_guest_frame;

/* `enter` sets frame->host[at], and may not change any object. `leave` runs after the method, even one that refused,
 * from the last argument to the first, and may be NULL. Neither runs for a word of 0, which is NULL to the host. */
typedef struct gr_guest_kind {
    gr_status (*enter)(gr_guest_frame *frame, uint32_t at);
    gr_status (*leave)(gr_guest_frame *frame, uint32_t at);
} gr_guest_kind;

typedef struct gr_guest_argument {
    const char *name;
    const gr_guest_kind *kind; /* NULL: a number */
    const gr_guest_class *type;
    uint32_t size;  /* in the guest, of one element */
    uint32_t count; /* the word that counts the elements; 0: there is one */
} gr_guest_argument;

typedef enum gr_guest_returns { GR_GUEST_STATUS, GR_GUEST_NUMBER, GR_GUEST_REAL } gr_guest_returns;

typedef struct gr_guest_method {
    const char *name;
    void (*run)(gr_guest_frame *frame);
    const gr_guest_argument *arguments; /* by word; the first is `this`, which an export lacks */
    uint32_t words;                     /* counts the first even so */
    uint32_t slot;
    gr_guest_returns returns;
} gr_guest_method;

/* An interface, whose first methods are those of IUnknown. One that no object has alone lists no methods. */
struct gr_guest_class {
    const char *name;
    const gr_guest_class *base; /* NULL for IUnknown, and for a library's exports */
    const gr_guest_method *methods;
    uint32_t method_count;
};

/* Every class that has methods, and every library. It ends with NULL. */
extern const gr_guest_class *const gr_guest_classes[];
extern const gr_guest_class gr_guest_IUnknown;
extern const gr_guest_class gr_guest_ddraw, gr_guest_IDirectDraw, gr_guest_IDirectDraw7;

/* What the host knows of an object. It lasts as long as the host's object. */
typedef struct gr_guest_entry {
    void *host;
    const gr_guest_class *type;
    struct gr_guest_entry *owner; /* whose count it uses: itself, or the texture that it is a level of */
    struct gr_guest_entry *next;  /* in its bucket */
    struct gr_guest_entry *older; /* the device made before this one */
    uint32_t address, slot, generation;
    uint32_t references; /* that the guest has */
    bool watched;        /* Direct3D says when it goes. Any other object goes when Release returns 0. */

    uint32_t memory;  /* the block that holds its bytes, once it has been locked */
    uint32_t staging; /* the block that stands for a surface's staging memory */
    uint32_t focus, window;
} gr_guest_entry;

typedef struct gr_guest_slot {
    gr_guest_entry *entry; /* NULL: the slot is free */
    gr_guest_entry *bucket;
    uint32_t next_free; /* plus 1 */
} gr_guest_slot;

typedef struct gr_guest_bound_shim {
    const gr_guest_class *type;
    const gr_guest_method *method;
} gr_guest_bound_shim;

struct gr_guest {
    gr_guest_desc desc;
    gr_guest_bound_shim *shims;
    uint32_t shim_count;
    uint32_t vtables[GR_GUEST_CLASSES]; /* in the order of gr_guest_classes */

    gr_guest_slot *slots;
    uint32_t slot_count; /* 0 or a power of 2 */
    uint32_t first_free; /* plus 1 */
    uint32_t object_count, generation;
    gr_guest_entry *newest_device;
    struct gr_d3d9_log *log; /* takes refusals while there is no device; NULL: there is no trace */

    gr_arena scratch; /* lasts until the outermost call returns */
    uint32_t depth;
};

/* A call in progress. Word 0 is `this`, and the other arguments count from 1, also in an export. */
struct gr_guest_frame {
    gr_guest *guest;
    const gr_guest_method *method;
    gr_guest_entry *self;
    uint32_t words[GR_GUEST_WORDS];
    void *host[GR_GUEST_WORDS];
    uint32_t copied[GR_GUEST_WORDS]; /* how many bytes of `host` are a copy of the guest's */
    gr_guest_result result;
    gr_status status; /* a method that finds a fault itself sets this */
    gr_error *error;
};

/* memory.c */

/* NULL unless all the bytes are the guest's. */
void *gr_guest_map(const gr_guest *guest, uint64_t address, uint64_t size, bool writing);
bool gr_guest_read(const gr_guest *guest, uint64_t address, void *to, uint32_t size);
bool gr_guest_write(const gr_guest *guest, uint64_t address, const void *from, uint32_t size);

/* A block of guest memory that starts as a copy of `bytes`; 0 if there is no room. */
uint32_t gr_guest_allocate(gr_guest *guest, const void *bytes, uint64_t size);
void gr_guest_free(gr_guest *guest, uint32_t address); /* accepts 0 */

/* Fails with a message that starts with the names of the method and the argument. */
GR_PRINTF(4, 5)
gr_status gr_guest_blame(const gr_guest_frame *frame, uint32_t at, gr_status status, const char *format, ...);

/* Fails unless the argument points at this many bytes of the guest's. */
gr_status gr_guest_check(const gr_guest_frame *frame, uint32_t at, uint64_t size, bool writing);

/* Points frame->host[at] at the argument's bytes, or at an aligned copy that gr_guest_give_back returns. */
gr_status gr_guest_borrow(gr_guest_frame *frame, uint32_t at, uint64_t size, bool writing);
gr_status gr_guest_give_back(gr_guest_frame *frame, uint32_t at);

/* Points frame->host[at] at zeros. */
gr_status gr_guest_scratch(gr_guest_frame *frame, uint32_t at, size_t size);

/* Bytes that are laid out alike in the guest and the host, and a handle, which is always NULL to the host. */
extern const gr_guest_kind gr_guest_reads, gr_guest_writes, gr_guest_handle;

/* Like gr_guest_reads, for a method that would follow NULL. Its `enter` runs even for 0. */
extern const gr_guest_kind gr_guest_required;

/* objects.c */

bool gr_guest_is_a(const gr_guest_class *type, const gr_guest_class *base);
gr_guest_entry *gr_guest_entry_at(const gr_guest *guest, uint32_t address);
gr_guest_entry *gr_guest_entry_of(const gr_guest *guest, const void *host);

/* The live object of this type at `address`, or a failure that blames the argument. */
gr_status gr_guest_find(const gr_guest_frame *frame, uint32_t at, uint32_t address, const gr_guest_class *type,
                        gr_guest_entry **entry);

/* The entry of a host's object, made if it has none. If there is no room it is NULL, and the call's result is
 * E_OUTOFMEMORY. */
gr_status gr_guest_enter(gr_guest_frame *frame, void *host, const gr_guest_class *type, gr_guest_entry **entry);
void gr_guest_forget(gr_guest *guest, gr_guest_entry *entry);

/* Passes one reference to the guest, and gives the address. A failure releases it, and gives 0. */
gr_status gr_guest_give(gr_guest_frame *frame, void *host, const gr_guest_class *type, uint32_t *address);

/* The host's AddRef and Release, which leave the guest's count alone. */
void gr_guest_retain(gr_guest_entry *entry);
uint32_t gr_guest_release(gr_guest *guest, gr_guest_entry *entry);

/* Sets the result to E_OUTOFMEMORY, or to 0 if it is not an HRESULT. */
void gr_guest_no_room(gr_guest_frame *frame);

/* An object that the guest passes, and the place for one that it gets. */
extern const gr_guest_kind gr_guest_takes, gr_guest_gives;

#endif
