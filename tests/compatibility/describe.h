/* What the program that describe.awk writes is made of. Each macro prints a line of interface.txt. */
#ifndef TESTS_COMPATIBILITY_DESCRIBE_H
#define TESTS_COMPATIBILITY_DESCRIBE_H

#include <stddef.h>
#include <stdio.h>

#define STRUCT(T) printf("struct %s size %zu\n", #T, sizeof(T))
#define MEMBER(T, m, type) printf("member %s.%s %zu size %zu %s\n", #T, #m, offsetof(T, m), sizeof(((T *)0)->m), type)
#define RESERVED(T) printf("reserved %s %zu\n", #T, offsetof(T, reserved))
#define VALUE(kind, name) printf("%s %s %lld\n", kind, #name, (long long)(name))

#endif
