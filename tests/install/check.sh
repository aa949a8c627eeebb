#!/usr/bin/env bash
# `make test-install`: installs a finished build into a folder whose name has a space, and uses it as a user would. It
# then tries the Debian package, the tarball, the GitHub Action's script and the Makefile's other configurations.
# mk/install.mk gives the settings in the environment.
set -euo pipefail

fail() {
    echo "test-install: ${FUNCNAME[1]}: $*" >&2
    exit 1
}

for tool in pkg-config cmake dpkg-deb dpkg-shlibdeps gcc g++ clang clang++; do
    command -v $tool >/dev/null || fail "$tool is missing: run 'make deps-all'"
done

work=$(cd "$BUILD" && pwd)/stage
prefix="$work/my prefix"
goldrast=$prefix/bin/goldrast
rm -rf "$work"
mkdir -p "$work/user"
cp tests/install/program/* examples/triangle.c "$work/user"

run_make() { $MAKE -s --no-print-directory "$@"; }

# Every folder is given, so that none comes from the caller's environment.
staged() {
    run_make "$1" DESTDIR="$2" PREFIX="$3" BINDIR="$3/bin" LIBDIR="$3/lib" INCLUDEDIR="$3/include" DATADIR="$3/share"
}

# build SOURCE PROGRAM PKG-CONFIG-ARGUMENT...: pkg-config escapes spaces for a shell, which xargs undoes.
build() {
    # shellcheck disable=SC2086
    PKG_CONFIG_LIBDIR=$prefix/lib/pkgconfig pkg-config --cflags --libs "${@:3}" |
        xargs $CC $PROGRAM_FLAGS "$work/user/$1" -o "$work/$2"
}

needs_library() { grep -qF "[$SONAME]" <<<"$(readelf -d "$1")"; }

check_headers() {
    local header
    mkdir "$work/headers"
    for header in "$prefix"/include/goldrast/*.h; do
        header=${header##*/}
        printf '#include <goldrast/%s>\nint main(void);\n' "$header" "$header" >"$work/headers/${header%.h}.c"
    done
    printf '#include <%s>\n' d3d9.h ddraw.h goldrast/guest.h >"$work/headers/win32.txt"
    for compiler in 'gcc -x c -std=c11' 'clang -x c -std=c11' 'g++ -x c++ -std=c++17' 'clang++ -x c++ -std=c++17'; do
        $compiler -fsyntax-only -Wall -Wextra -Wpedantic -Werror -I"$prefix/include" "$work"/headers/*.c
        $compiler -fsyntax-only -Wall -Wextra -Werror -I"$prefix/include" -isystem "$prefix/include/goldrast/win32" \
            "$work/headers/win32.txt"
    done
}

check_pkg_config() {
    build main.c shared goldrast
    build triangle.c triangle goldrast-d3d9
    needs_library "$work/shared" || fail "the program does not name $SONAME"
    GOLDRAST_BLESS=1 LD_LIBRARY_PATH=$prefix/lib "$work/shared" "$work/red"
    LD_LIBRARY_PATH=$prefix/lib "$goldrast" run --capture "$work/goldens/triangle.grc" -- "$work/triangle"
    "$goldrast" bless "$work/goldens" >/dev/null

    mv "$prefix/lib/libgoldrast.so" "$work"
    build main.c static --static goldrast
    mv "$work/libgoldrast.so" "$prefix/lib"
    "$work/static" "$work/red"
}

# The installation is moved first.
check_cmake() {
    mv "$prefix" "$work/moved prefix"
    MAKEFLAGS='' CFLAGS=$PROGRAM_FLAGS cmake -S "$work/user" -B "$work/cmake" -DCMAKE_PREFIX_PATH="$work/moved prefix" >/dev/null
    MAKEFLAGS='' cmake --build "$work/cmake" >/dev/null
    needs_library "$work/cmake/shared" || fail "goldrast::goldrast is not the shared library"
    ! needs_library "$work/cmake/static" || fail "goldrast::static is the shared library"
    "$work/cmake/shared" "$work/red"
    "$work/cmake/static" "$work/red"
    GOLDRAST_CAPTURE=$work/goldens/triangle.grc "$work/cmake/triangle"
    mv "$work/moved prefix" "$prefix"
    "$goldrast" check "$work/goldens" >/dev/null
}

# Prints what bash offers for the last of these words.
offers() {
    COMP_WORDS=("$goldrast" "$@") COMP_CWORD=$#
    _goldrast "$goldrast" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"
    echo "${COMPREPLY[*]}"
}

# Every option in the command's source must be in some help, and so have an entry and be offered.
check_manual_and_completion() {
    local manual command option offered=''
    manual=$(sed 's/\\-/-/g' "$prefix/share/man/man1/goldrast.1")
    # shellcheck source=packaging/goldrast.bash
    source "$prefix/share/bash-completion/completions/goldrast"
    for command in $(offers ''); do
        [[ $command != -* ]] || continue
        grep -q "^\.SS $command: " <<<"$manual" || fail "the man page lacks $command"
        offered+=" $(offers "$command" --) "
    done
    # shellcheck disable=SC2013
    for option in $(grep -hoE '\{\.name = "[a-z-]+"' src/cli/*.[ch] | cut -d '"' -f 2); do
        [[ $offered == *" --$option "* ]] || fail "--$option is not offered"
        grep -qE "^.fB(-., )?--${option}[ \\]" <<<"$manual" || fail "the man page lacks --$option"
    done
    grep -q 'fBGOLDRAST_THREADS' <<<"$manual" || fail "the man page lacks the environment"
    [[ $(offers ch) == check && $(offers check --sh) == --shard && $(offers sh '') == 'disasm faces' ]] ||
        fail "the wrong words are offered"
    [[ -z $(offers run -- game --f) ]] || fail "our options are offered for another program"
}

# action STATUS INPUT_NAME=VALUE...: runs the script on two inputs, and sets $report.
action() {
    local status=0
    : >"$work/output"
    env GITHUB_OUTPUT="$work/output" RUNNER_TEMP="$work" INPUT_COMMAND="$goldrast" INPUT_DIRECTORY="$inputs" "${@:2}" \
        bash packaging/action.sh >"$work/action.log" 2>&1 || status=$?
    [[ $status == "$1" ]] || fail "with ${*:2}, the status is $status, not $1: $(<"$work/action.log")"
    report=$(sed -n 's/^report=//p' "$work/output")
}

check_action() {
    local inputs="$work/it's \$(a) \"folder\"" report
    cp -r "$work/goldens" "$inputs"
    cp "$inputs/triangle.grc" "$inputs/unblessed.grc"
    action 0 INPUT_SHARD=1/2
    action 1 INPUT_SHARD=2/2
    grep -qx shard=2-of-2 "$work/output" || fail "the shard has no name for its artifact"
    [[ -f $report/index.html && -f $report/results.xml && -f $report/actual/unblessed.png ]] || fail "there is no report"
    action 0 INPUT_FILTER=$'none\ntri*\n'
    action 0 INPUT_GOLDENS="$inputs" INPUT_DIRECTORY="$work/goldens"
    action 2 INPUT_SHARD=3/2
    action 2 INPUT_SHARD=half
    action 2 INPUT_DIRECTORY=
    action 2 INPUT_COMMAND="$work/none"
    [[ $(grep -o 'INPUT_[A-Z]*:' action.yml | sort -u) == "$(grep -o 'INPUT_[A-Z]*:' packaging/action.sh | sort -u)" ]] ||
        fail "action.yml and its script have different inputs"
}

check_uninstall() {
    staged uninstall '' "$prefix"
    [[ -z $(find "$prefix" ! -type d -o -name goldrast) ]] || fail "files are left in $prefix"
    ! staged uninstall "$work/" relative 2>/dev/null || fail "a relative PREFIX is accepted"
}

check_deb() {
    local package root=$work/deb name libdir
    package=$(run_make deb | tail -n 1)
    dpkg-deb --raw-extract "$package" "$root"
    libdir=usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
    for name in "$libdir"/{libgoldrast.{a,so},"$SONAME",pkgconfig/goldrast{,-d3d9}.pc,cmake/goldrast/goldrast-config.cmake} \
        usr/include/goldrast/{goldrast.h,win32/d3d9.h} usr/share/{man/man1/goldrast.1.gz,doc/goldrast/copyright} \
        usr/share/{bash-completion/completions/goldrast,zsh/vendor-completions/_goldrast}; do
        [[ -s $root/$name ]] || fail "the package lacks $name"
    done
    for name in libc6 libpng zlib1g mingw-w64-common; do
        grep -q "^Depends:.* $name" "$root/DEBIAN/control" || fail "the package does not depend on $name"
    done
    (cd "$root" && md5sum --quiet -c DEBIAN/md5sums)
    ! grep -rlF "$PWD/" "$root/$libdir"/{pkgconfig,cmake} || fail "the package names the build folder"
    "$root/usr/bin/goldrast" check "$work/goldens" >/dev/null
}

# The tarball must give itself again without git. Its Makefile is then read, in dry runs, for other machines.
check_dist() {
    local tarball
    tarball=$(run_make dist)
    (umask 077 && tar -xzf "$tarball" -C "$work" --no-same-permissions)
    (cd "$work/goldrast-$VERSION" && MAKEFLAGS='' run_make dist BUILD=build >/dev/null)
    cmp "$tarball" "$work/goldrast-$VERSION/build/goldrast-$VERSION.tar.gz"
}

dry_run() { MAKEFLAGS='' $MAKE -n -C "$work/goldrast-$VERSION" BUILD=build SANITIZE= "$@" 2>&1; }

check_core_alone() {
    local plan
    plan=$(dry_run MINGW_INCLUDE=/none VULKAN=0 SPIRV_CROSS=0 CXX=no-c++)
    ! grep -E -m 1 'src/(d3d9|ddraw|guest|gpu/vulkan)|no-c\+\+|criterion' <<<"$plan" || fail "an optional part is built"
    grep -q 'Built without Direct3D 9.*Built without the Vulkan' <<<"$plan" || fail "what is left out is not named"
    [[ $(dry_run required-parts CPPFLAGS=-nostdinc) == *'cannot find <stdlib.h> <png.h>'* ]] || fail "missing headers are not named"
}

check_macos() {
    local plan
    # shellcheck disable=SC2016
    printf '%s\n' '[ "$1" != -dumpmachine ] || echo arm64-apple-darwin24.0.0' >"$work/apple-cc"
    plan=$(dry_run CC="sh $work/apple-cc" install)
    grep -q -- '-dynamiclib -install_name @rpath/libgoldrast.*dylib.*-framework Metal' <<<"$plan" || fail "there is no .dylib"
    ! grep -E -m 1 -o -- '-soname|-Wl,-[-zB]|-mavx|libgoldrast\.so' <<<"$plan" || fail "a flag is not Apple's"
    [[ $(dry_run MAKE_VERSION=3.81) == *'needs GNU Make 4'* ]] || fail "Apple's make gets no message"
}

# As a packager does it: into DESTDIR, and from there to its place.
staged install "$work/dest dir" "$prefix" >/dev/null
mv "$work/dest dir$prefix" "$prefix"
for check in headers pkg_config cmake manual_and_completion action uninstall deb dist core_alone macos; do
    "check_$check"
    echo "test-install: ${check//_/ } passed"
done
rm -rf "$work"
