/* The notation of the method table. A row is
 *
 *     M(I, RETURNS, Method, ARGUMENT(name), ...)
 *
 * and is expanded twice: into a function that calls the host's method with its own types, so that the compiler checks
 * the row against the header, and into the description that gr_guest_call follows. */
#ifndef GR_GUEST_ROWS_H
#define GR_GUEST_ROWS_H

#include "base/util.h"
#include "guest/bridge.h"

#include <stddef.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): the arguments are names, types and lists */

/* An argument is the macro that gives its value to the host, then the members of its gr_guest_argument. */
#define GR_GUEST_AS_UNSIGNED(at) frame->words[at]
#define GR_GUEST_AS_SIGNED(at) (int32_t) frame->words[at]
#define GR_GUEST_AS_FLOAT(at) gr_guest_float(frame->words[at])
#define GR_GUEST_AS_POINTER(at) frame->host[at]

static inline float gr_guest_float(uint32_t word) {
    float value;
    memcpy(&value, &word, sizeof value);
    return value;
}

#define U32(label) (GR_GUEST_AS_UNSIGNED, .name = #label)
#define I32(label) (GR_GUEST_AS_SIGNED, .name = #label)
#define F32(label) (GR_GUEST_AS_FLOAT, .name = #label)
#define AS(what, label) (GR_GUEST_AS_POINTER, .name = #label, .kind = &gr_guest_##what)
#define SIZED(what, label, bytes, word)                                                                                \
    (GR_GUEST_AS_POINTER, .name = #label, .kind = &gr_guest_##what, .size = bytes, .count = word)
#define READS(label, Type) SIZED(reads, label, sizeof(Type), 0)
#define WRITES(label, Type) SIZED(writes, label, sizeof(Type), 0)
#define READS_MANY(label, Type, word) SIZED(reads, label, sizeof(Type), word)
#define WRITES_MANY(label, Type, word) SIZED(writes, label, sizeof(Type), word)
#define TAKES(label, Class) (GR_GUEST_AS_POINTER, .name = #label, .kind = &gr_guest_takes, .type = &gr_guest_##Class)
#define GIVES(label, Class) (GR_GUEST_AS_POINTER, .name = #label, .kind = &gr_guest_gives, .type = &gr_guest_##Class)

/* RETURNS names a macro that makes the call, or does something in its place, and has a twin that ends in _RETURNS. */
#define STATUS(call) frame->result.eax = (uint32_t)call
#define STATUS_RETURNS GR_GUEST_STATUS
#define NUMBER(call) frame->result.eax = (uint32_t)call
#define NUMBER_RETURNS GR_GUEST_NUMBER
#define NOTHING(call) call
#define NOTHING_RETURNS GR_GUEST_NUMBER
#define REAL(call) frame->result.st0 = call
#define REAL_RETURNS GR_GUEST_REAL

#define UNKNOWN_ROWS(M, I)                                                                                             \
    M(I, STATUS, QueryInterface, SIZED(required, riid, sizeof(GUID), 0), GIVES(ppvObject, IUnknown))                   \
    M(I, NUMBER, AddRef)                                                                                               \
    M(I, NUMBER, Release)

/* Defines gr_guest_Name. `Host` is the interface that the host's object is declared with. */
#define GR_GUEST_CLASS(Name, Host, Base, ROWS)                                                                         \
    typedef Host Name##_host;                                                                                          \
    ROWS(GR_GUEST_CALL_METHOD, Name)                                                                                   \
    static const gr_guest_method Name##_rows[] = {ROWS(GR_GUEST_DESCRIBE_METHOD, Name)};                               \
    const gr_guest_class gr_guest_##Name = {#Name, &gr_guest_##Base, Name##_rows, GR_COUNT_OF(Name##_rows)};

/* Defines gr_guest_name for the exports of name.dll. */
#define GR_GUEST_LIBRARY(name, ROWS)                                                                                   \
    ROWS(GR_GUEST_CALL_EXPORT, name)                                                                                   \
    static const gr_guest_method name##_rows[] = {ROWS(GR_GUEST_DESCRIBE_EXPORT, name)};                               \
    const gr_guest_class gr_guest_##name = {#name ".dll", NULL, name##_rows, GR_COUNT_OF(name##_rows)};

/* The rest is how rows expand. Their variable arguments are the method's name and then its arguments. */
#define GR_GUEST_APPLY(macro, ...) macro(__VA_ARGS__)
#define GR_GUEST_HEAD(head, ...) head
#define GR_GUEST_TAIL(head, ...) __VA_ARGS__
#define GR_GUEST_PASTE(a, b) a##b
#define GR_GUEST_JOIN(a, b) GR_GUEST_PASTE(a, b)
#define GR_GUEST_QUOTE(text) #text
#define GR_GUEST_TEXT(text) GR_GUEST_QUOTE(text)
#define GR_GUEST_NAME(...) GR_GUEST_HEAD(__VA_ARGS__, )
#define GR_GUEST_TWELFTH(a, b, c, d, e, f, g, h, i, j, k, n, ...) n
#define GR_GUEST_COUNT(...) GR_GUEST_TWELFTH(__VA_ARGS__, 11, 10, 9, 8, 7, 6, 5, 4, 3, 2, 1, )

/* Gives `, f(1, first), f(2, second)` and so on. */
#define GR_GUEST_EACH(f, ...) GR_GUEST_JOIN(GR_GUEST_EACH_, GR_GUEST_COUNT(__VA_ARGS__))(f, __VA_ARGS__)
#define GR_GUEST_EACH_1(f, method)
#define GR_GUEST_EACH_2(f, method, a) GR_GUEST_EACH_1(f, method), f(1, a)
#define GR_GUEST_EACH_3(f, method, a, b) GR_GUEST_EACH_2(f, method, a), f(2, b)
#define GR_GUEST_EACH_4(f, method, a, b, c) GR_GUEST_EACH_3(f, method, a, b), f(3, c)
#define GR_GUEST_EACH_5(f, method, a, b, c, d) GR_GUEST_EACH_4(f, method, a, b, c), f(4, d)
#define GR_GUEST_EACH_6(f, method, a, b, c, d, e) GR_GUEST_EACH_5(f, method, a, b, c, d), f(5, e)
#define GR_GUEST_EACH_7(f, method, a, b, c, d, e, g) GR_GUEST_EACH_6(f, method, a, b, c, d, e), f(6, g)
#define GR_GUEST_EACH_8(f, method, a, b, c, d, e, g, h) GR_GUEST_EACH_7(f, method, a, b, c, d, e, g), f(7, h)
#define GR_GUEST_EACH_9(f, method, a, b, c, d, e, g, h, i) GR_GUEST_EACH_8(f, method, a, b, c, d, e, g, h), f(8, i)
#define GR_GUEST_EACH_10(f, method, a, b, c, d, e, g, h, i, j)                                                         \
    GR_GUEST_EACH_9(f, method, a, b, c, d, e, g, h, i), f(9, j)
#define GR_GUEST_EACH_11(f, method, a, b, c, d, e, g, h, i, j, k)                                                      \
    GR_GUEST_EACH_10(f, method, a, b, c, d, e, g, h, i, j), f(10, k)
#define GR_GUEST_VALUE(at, argument) GR_GUEST_HEAD argument(at)
#define GR_GUEST_MEMBERS(at, argument)                                                                                 \
    { GR_GUEST_TAIL argument }

#define GR_GUEST_FUNCTION(I, ...) GR_GUEST_JOIN(run_##I##_, GR_GUEST_NAME(__VA_ARGS__))

#define GR_GUEST_CALL_METHOD(I, RETURNS, ...)                                                                          \
    static void GR_GUEST_FUNCTION(I, __VA_ARGS__)(gr_guest_frame * frame) {                                            \
        I##_host *self = frame->host[0];                                                                               \
        (void)self;                                                                                                    \
        RETURNS((self->lpVtbl->GR_GUEST_NAME(__VA_ARGS__)(self GR_GUEST_EACH(GR_GUEST_VALUE, __VA_ARGS__))));          \
    }

#define GR_GUEST_CALL_EXPORT(I, RETURNS, ...)                                                                          \
    static void GR_GUEST_FUNCTION(I, __VA_ARGS__)(gr_guest_frame * frame) {                                            \
        (void)frame;                                                                                                   \
        RETURNS(                                                                                                       \
            (GR_GUEST_NAME(__VA_ARGS__)(GR_GUEST_APPLY(GR_GUEST_TAIL, GR_GUEST_EACH(GR_GUEST_VALUE, __VA_ARGS__)))));  \
    }

#define GR_GUEST_DESCRIBE(prefix, slot, I, returns, ...)                                                               \
    {prefix GR_GUEST_TEXT(GR_GUEST_NAME(__VA_ARGS__)),                                                                 \
     GR_GUEST_FUNCTION(I, __VA_ARGS__),                                                                                \
     (const gr_guest_argument[]){{.name = "this"} GR_GUEST_EACH(GR_GUEST_MEMBERS, __VA_ARGS__)},                       \
     GR_GUEST_COUNT(__VA_ARGS__),                                                                                      \
     slot,                                                                                                             \
     returns},

#define GR_GUEST_DESCRIBE_METHOD(I, RETURNS, ...)                                                                      \
    GR_GUEST_DESCRIBE(#I "::", offsetof(struct I##Vtbl, GR_GUEST_NAME(__VA_ARGS__)) / sizeof(void (*)(void)), I,       \
                      RETURNS##_RETURNS, __VA_ARGS__)
#define GR_GUEST_DESCRIBE_EXPORT(I, RETURNS, ...) GR_GUEST_DESCRIBE(#I ".dll::", 0, I, RETURNS##_RETURNS, __VA_ARGS__)

/* NOLINTEND(bugprone-macro-parentheses) */

#endif
