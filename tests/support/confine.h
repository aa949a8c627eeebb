/* Bounds on the memory and time in which bad input must be refused: 512 MiB of address space, and a minute. */
#ifndef TESTS_SUPPORT_CONFINE_H
#define TESTS_SUPPORT_CONFINE_H

#include <stdbool.h>
#include <sys/resource.h>
#include <unistd.h>

#ifndef __has_feature
#define __has_feature(name) 0
#endif

/* Sanitizers reserve terabytes of addresses, and macOS has neither the bound nor `timeout`. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__) || __has_feature(address_sanitizer) ||               \
    __has_feature(thread_sanitizer) || !defined(__linux__)
#define CAN_CONFINE_MEMORY 0
#define CONFINED_COMMAND "ulimit -t 60 && "
#else
#define CAN_CONFINE_MEMORY 1
#define CONFINED_COMMAND "ulimit -v 524288 && timeout 60 "
#endif

/* CONFINED_COMMAND goes before a command in a line of shell. This bounds the calling process. */
static inline bool confine(void) {
    alarm(60);
    return !CAN_CONFINE_MEMORY || setrlimit(RLIMIT_AS, &(struct rlimit){512 << 20, 512 << 20}) == 0;
}

#endif
