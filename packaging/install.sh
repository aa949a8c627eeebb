#!/bin/sh
# Usage: install.sh install|uninstall
# mk/install.mk gives the settings in the environment. One list of files serves both modes. It keeps to POSIX tools.
set -eu
umask 022

mode=$1
for folder in "$BINDIR" "$LIBDIR" "$INCLUDEDIR" "$DATADIR"; do
    case $folder in
    /*) ;;
    *) echo "$mode: \"$folder\" is not an absolute path; give PREFIX as one, such as \$HOME/.local" >&2 && exit 2 ;;
    esac
done

# put PATH COMMAND...: removes the file, so that running programs keep the old one, then has `COMMAND... PATH` make it.
put() {
    path=$DESTDIR$1
    shift
    rm -f "$path"
    [ "$mode" = install ] || return 0
    mkdir -p "${path%/*}"
    "$@" "$path"
}

# A folder as pkg-config reads it: from ${prefix} where it can be, so that --define-prefix moves it.
# shellcheck disable=SC2016,SC1003
pc_path() {
    case $1 in
    "$PREFIX"/*) set -- '${prefix}'"${1#"$PREFIX"}" ;;
    esac
    printf '%s\n' "$1" | sed 's/[ "#\\'\'']/\\&/g'
}

# The way from LIBDIR to INCLUDEDIR, if both are in PREFIX.
cmake_includedir() {
    if [ "${LIBDIR#"$PREFIX"/}" = "$LIBDIR" ] || [ "${INCLUDEDIR#"$PREFIX"/}" = "$INCLUDEDIR" ]; then
        printf '%s\n' "$INCLUDEDIR"
    else
        printf '%s/%s\n' "$(printf '%s\n' "${LIBDIR#"$PREFIX"/}" | sed 's|[^/][^/]*|..|g')" "${INCLUDEDIR#"$PREFIX"/}"
    fi
}

# fill TEMPLATE PATH: replaces each @NAME@ with that variable of the environment.
fill() {
    awk '{
        while (match($0, /@[A-Z_]+@/)) {
            printf "%s%s", substr($0, 1, RSTART - 1), ENVIRON[substr($0, RSTART + 1, RLENGTH - 2)]
            $0 = substr($0, RSTART + RLENGTH)
        }
        print
    }' "$1" >"$2"
}

write_manual() {
    if "$BUILD/goldrast" --version >/dev/null 2>&1; then
        sh packaging/manual.sh "$BUILD/goldrast" >"$1"
    else
        echo "Installed without the man page: it is made by $BUILD/goldrast, which does not run on this machine."
    fi
}

# shellcheck disable=SC2016
case $SONAME in
*.dylib) real_name=libgoldrast.$VERSION.dylib CMAKE_SONAME=@rpath/$SONAME PC_RPATH=' -Wl,-rpath,${libdir}' ;;
*) real_name=libgoldrast.so.$VERSION CMAKE_SONAME=$SONAME PC_RPATH='' ;;
esac
PC_PREFIX=$(pc_path "$PREFIX") PC_LIBDIR=$(pc_path "$LIBDIR") PC_INCLUDEDIR=$(pc_path "$INCLUDEDIR")
CMAKE_INCLUDEDIR=$(cmake_includedir) CMAKE_LIBS=$(printf '%s\n' "$LIBS" | sed 's/  *-/;-/g')
export PC_PREFIX PC_LIBDIR PC_INCLUDEDIR PC_RPATH CMAKE_INCLUDEDIR CMAKE_LIBS CMAKE_SONAME

put "$BINDIR/goldrast" install -m 755 "$BUILD/goldrast"
put "$LIBDIR/libgoldrast.a" install -m 644 "$BUILD/libgoldrast.a"
put "$LIBDIR/$real_name" install -m 644 "$SHARED"
put "$LIBDIR/$SONAME" ln -s "$real_name"
put "$LIBDIR/${SHARED##*/}" ln -s "$SONAME"
for header in include/goldrast/*.h; do
    put "$INCLUDEDIR/${header#include/}" install -m 644 "$header"
done
put "$LIBDIR/pkgconfig/goldrast.pc" fill packaging/goldrast.pc.in
for name in goldrast-config.cmake goldrast-config-version.cmake; do
    put "$LIBDIR/cmake/goldrast/$name" fill "packaging/$name.in"
done
put "$DATADIR/man/man1/goldrast.1" write_manual
put "$DATADIR/bash-completion/completions/goldrast" install -m 644 packaging/goldrast.bash
put "$DATADIR/zsh/site-functions/_goldrast" install -m 644 packaging/goldrast.zsh

# The optional parts of an earlier installation go, since they would not match this one.
win32=$DESTDIR$INCLUDEDIR/goldrast/win32
rm -f "$win32"/*.h "$DESTDIR$LIBDIR/pkgconfig/goldrast-d3d9.pc" "$DESTDIR$PREFIX"/lib/goldrast/win??/d3d9.dll
if [ -n "$LINKED_HEADERS" ]; then
    put "$LIBDIR/pkgconfig/goldrast-d3d9.pc" fill packaging/goldrast-d3d9.pc.in
    for header in include/goldrast/win32/*.h; do
        put "$INCLUDEDIR/${header#include/}" install -m 644 "$header"
    done
    for header in $LINKED_HEADERS; do
        put "$INCLUDEDIR/goldrast/win32/${header##*/}" ln -s "$header"
    done
fi
for dll in win64/d3d9.dll win32/d3d9.dll; do
    [ ! -f "$BUILD/$dll" ] || put "$PREFIX/lib/goldrast/$dll" install -m 644 "$BUILD/$dll"
done

# Those of our own folders that are now empty.
rmdir "$win32" "${win32%/*}" "$DESTDIR$LIBDIR/cmake/goldrast" "$DESTDIR$PREFIX"/lib/goldrast/win?? \
    "$DESTDIR$PREFIX/lib/goldrast" 2>/dev/null || true

# The loader finds a new library in a system folder only through its cache.
if [ -z "$DESTDIR" ] && [ -w /etc/ld.so.cache ] && grep -qsxF "$LIBDIR" /etc/ld.so.conf /etc/ld.so.conf.d/*.conf; then
    /sbin/ldconfig
fi
