/* The `goldrast` command is not made for Windows. This comes before those of its files that the matrix needs there. */
#ifndef TESTS_MATRIX_POSIX_WIN32_H
#define TESTS_MATRIX_POSIX_WIN32_H

#include <direct.h>
#include <io.h>
#include <stdlib.h>
#include <sys/stat.h>

#define lstat stat
#define S_ISLNK(mode) 0
#define mkdir(path, mode) _mkdir(path)
#define unsetenv(name) _putenv_s(name, "")

#endif
