# `make install` puts the command, the libraries, the headers and their pkg-config files under $(DESTDIR)$(PREFIX).
# DLLs that `make dll` has built go where `goldrast run` looks for them.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
VERSION = $(shell sed -n 's/^.define GR_VERSION "\(.*\)"/\1/p' include/goldrast/base.h)

# mingw-w64's Direct3D headers belong to their own package, so they are linked to, not copied.
.PHONY: install
install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)/goldrast/win32"
	install -m 755 $(BUILD)/goldrast "$(DESTDIR)$(BINDIR)"
	install -m 644 $(LIBRARY) $(BUILD)/libgoldrast.so "$(DESTDIR)$(LIBDIR)"
	install -m 644 include/goldrast/*.h "$(DESTDIR)$(INCLUDEDIR)/goldrast"
	install -m 644 include/goldrast/win32/*.h "$(DESTDIR)$(INCLUDEDIR)/goldrast/win32"
	$(if $(D3D9_HEADERS),ln -sf $(addprefix $(abspath $(MINGW_INCLUDE))/,$(notdir $(D3D9_HEADERS))) \
		"$(DESTDIR)$(INCLUDEDIR)/goldrast/win32")
	for target in win64 win32; do [ ! -f $(BUILD)/$$target/d3d9.dll ] || \
		install -D -m 644 -t "$(DESTDIR)$(PREFIX)/lib/goldrast/$$target" $(BUILD)/$$target/d3d9.dll || exit; done
	umask 022 && for name in goldrast goldrast-d3d9; do \
		sed -e 's|@LIBDIR@|$(LIBDIR)|' -e 's|@INCLUDEDIR@|$(INCLUDEDIR)|' -e 's|@VERSION@|$(VERSION)|' \
			-e 's|@LIBS@|$(LIBS)|' mk/$$name.pc.in >"$(DESTDIR)$(LIBDIR)/pkgconfig/$$name.pc" || exit; \
	done

# Installs into the build folder, then builds and runs an example against that alone, with each library.
STAGE = $(abspath $(BUILD))/stage
STAGED_FLAGS = PKG_CONFIG_LIBDIR=$(STAGE)/lib/pkgconfig pkg-config --cflags --libs goldrast-d3d9
STAGED_BUILD = $(CC) -std=c11 $(CFLAGS) $(EXACT) $(INSTRUMENT) \
	examples/d3d9_scene.c examples/frame.c examples/scene/*.c -o $(STAGE)/bin/d3d9_scene

.PHONY: test-install
test-install: all
	rm -rf $(STAGE)
	$(MAKE) --no-print-directory install DESTDIR= PREFIX=$(STAGE)
	$(STAGED_BUILD) $$($(STAGED_FLAGS)) -lm -Wl,-rpath,$(STAGE)/lib
	sh mk/goldens.sh check $(BUILD) $(STAGE)/bin/d3d9_scene
	rm $(STAGE)/lib/libgoldrast.so
	$(STAGED_BUILD) $$($(STAGED_FLAGS) --static)
	sh mk/goldens.sh check $(BUILD) $(STAGE)/bin/d3d9_scene
	$(STAGE)/bin/goldrast --version
