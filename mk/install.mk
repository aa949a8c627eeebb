# `make install` and `make uninstall` work under $(DESTDIR)$(PREFIX). `make dist` and `make deb` write a source tarball
# and a Debian package into $(BUILD). `make test-install` tries them all, and the GitHub Action's script.
# docs/installing.md describes them.

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
DEB_MAINTAINER ?= goldrast <packages@goldrast.invalid>

quote = '$(subst ','\'',$(1))'
settings = $(foreach name,$(1),$(name)=$(call quote,$($(name))))

# mingw-w64's Direct3D headers belong to their own package, so they are linked to, not copied.
LINKED_HEADERS = $(if $(filter 1,$(D3D9)),$(addprefix $(abspath $(MINGW_INCLUDE))/,$(notdir $(D3D9_HEADERS))))
POINTER_BYTES = $(shell echo __SIZEOF_POINTER__ | $(CC) $(CFLAGS) -E -P -x c -)
WHAT_WAS_BUILT = $(call settings,BUILD VERSION SOVERSION SHARED SONAME LIBS LINKED_HEADERS POINTER_BYTES)
WHERE_IT_GOES = $(call settings,DESTDIR PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR)

.PHONY: install uninstall dist deb test-install
install: all
install uninstall:
	@$(WHAT_WAS_BUILT) $(WHERE_IT_GOES) sh packaging/install.sh $@

dist:
	@sh packaging/dist.sh goldrast-$(VERSION) $(BUILD)

deb: all
	@$(WHAT_WAS_BUILT) $(call settings,DEB_MAINTAINER) sh packaging/deb.sh

test-install: all
	+@$(if $(DRY_RUN),:,$(call settings,MAKE CC BUILD VERSION SONAME) PROGRAM_FLAGS='$(EXACT) $(INSTRUMENT)' bash tests/install/check.sh)
