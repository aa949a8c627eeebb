#!/bin/sh
# Writes BUILD/goldrast_VERSION_ARCHITECTURE.deb from a finished build. mk/install.mk gives the settings in the
# environment. It needs no root.
set -eu
umask 022

command -v dpkg-shlibdeps >/dev/null || { echo "make deb needs the package dpkg-dev" >&2; exit 2; }
SOURCE_DATE_EPOCH=$(sh packaging/source_date.sh)
export SOURCE_DATE_EPOCH
architecture=$(dpkg --print-architecture)
libdir=usr/lib/$(dpkg-architecture -qDEB_HOST_MULTIARCH)
package=$BUILD/goldrast_${VERSION}_$architecture.deb
work=$BUILD/deb root=$BUILD/deb/debian/goldrast docs=usr/share/doc/goldrast

rm -rf "$work"
mkdir -p "$root/DEBIAN" "$root/$docs"
DESTDIR=$root PREFIX=/usr BINDIR=/usr/bin LIBDIR=/$libdir INCLUDEDIR=/usr/include DATADIR=/usr/share \
    sh packaging/install.sh install

# Debian's conventions.
mv "$root/usr/share/zsh/site-functions" "$root/usr/share/zsh/vendor-completions"
strip --strip-unneeded "$root/usr/bin/goldrast" "$root/$libdir/libgoldrast.so.$VERSION"
strip --strip-debug --enable-deterministic-archives "$root/$libdir/libgoldrast.a"
gzip -9n "$root/usr/share/man/man1/goldrast.1"
install -m 644 docs/*.md "$root/$docs"
gzip -9n >"$root/$docs/changelog.gz" <<END
goldrast ($VERSION) unstable; urgency=medium

  * goldrast $VERSION.

 -- $DEB_MAINTAINER  $(date -uR -d "@$SOURCE_DATE_EPOCH")
END

# Two libraries are compiled in from their headers, so their notices go with ours.
{
    cat LICENSE
    for part in libxxhash-dev libstb-dev; do
        printf '\nThe programs include code from %s, whose notice is /usr/share/doc/%s/copyright.\n' $part $part
        [ ! -f /usr/share/doc/$part/copyright ] || { echo && cat /usr/share/doc/$part/copyright; }
    done
} >"$root/$docs/copyright"

# The libraries come from the programs themselves. dpkg-shlibdeps wants to be in a source package.
printf 'Source: goldrast\n\nPackage: goldrast\nArchitecture: any\n' >"$work/debian/control"
depends=$(cd "$work" && dpkg-shlibdeps -O debian/goldrast/usr/bin/goldrast "debian/goldrast/$libdir/libgoldrast.so.$VERSION")
size=$(find "$root/usr" -printf '%y %s\n' | awk '{ size += $1 == "f" ? int(($2 + 1023) / 1024) : 1 } END { print size }')

cat >"$root/DEBIAN/control" <<END
Package: goldrast
Version: $VERSION
Architecture: $architecture
Maintainer: $DEB_MAINTAINER
Installed-Size: $size
Depends: ${depends#shlibs:Depends=}${LINKED_HEADERS:+, mingw-w64-common}
Recommends: libpng-dev, zlib1g-dev
Suggests: libvulkan1, wine
Section: graphics
Priority: optional
Description: software rasterizer that gives the same bytes on every machine
 goldrast records what a program draws, replays it on the CPU, and compares
 the pictures with golden images. This package has the command, the shared and
 static libraries, and their headers.
END
echo "libgoldrast $SOVERSION goldrast (>= $VERSION)" >"$root/DEBIAN/shlibs"
echo 'activate-noawait ldconfig' >"$root/DEBIAN/triggers"
(cd "$root" && find usr -type f -exec md5sum {} + | LC_ALL=C sort -k 2 >DEBIAN/md5sums)

# Only later times are clamped, and a fresh build's are all later.
dpkg-deb --root-owner-group -Zgzip -z6 --build "$root" "$package" >/dev/null
rm -rf "$work"
echo "$package"
