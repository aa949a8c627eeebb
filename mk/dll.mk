# `make dll` builds $(BUILD)/win64/d3d9.dll and $(BUILD)/win32/d3d9.dll with mingw-w64. Each is also a target of its
# own. Any file under those two folders is made by running make again there with the cross compiler.
# `make test-dll` tests the 64-bit one under Wine, and the 32-bit one too if WINE32 names a Wine that can run it.
# ISAS_win64 and ISAS_win32 narrow the instruction sets, and DLL_CFLAGS_win64 and DLL_CFLAGS_win32 follow DLL_CFLAGS.

MINGW_win64 ?= x86_64-w64-mingw32
MINGW_win32 ?= i686-w64-mingw32
DLL_CFLAGS ?= -O2 -g0
HOST_INCLUDE ?= /usr/include
WINE ?= wine
WINE32 ?=
DLL_EXAMPLES := d3d9_scene gallery

ifeq ($(findstring mingw,$(MACHINE)),)

cross_make = $(MAKE) --no-print-directory BUILD=$(BUILD)/$(1) CC=$(MINGW_$(1))-gcc AR=$(MINGW_$(1))-ar \
	CFLAGS='$(DLL_CFLAGS) $(DLL_CFLAGS_$(1))' CPPFLAGS= LDFLAGS= SANITIZE= $(if $(ISAS_$(1)),ISAS='$(ISAS_$(1))')

.PHONY: dll cross-always
dll: $(BUILD)/win64/d3d9.dll $(BUILD)/win32/d3d9.dll

define CROSS_RULE
$(BUILD)/$(1)/%: cross-always
	@command -v $(MINGW_$(1))-gcc >/dev/null || { echo "$(MINGW_$(1))-gcc is missing: run 'make deps-all'" >&2; exit 1; }
	+@$$(call cross_make,$(1)) $$@
endef
$(foreach target,win64 win32,$(eval $(call CROSS_RULE,$(target))))

under_wine = sh mk/wine.sh $(1) $(@:test-dll-%=$(BUILD)/%) $(BUILD)/goldrast $(DLL_EXAMPLES)

.PHONY: test-dll test-dll-win64 test-dll-win32
test-dll: test-dll-win64 $(if $(WINE32),test-dll-win32)
	@$(if $(WINE32),:,echo "The 32-bit DLL was NOT RUN: set WINE32 to a Wine that runs 32-bit programs.")

test-dll-win64: $(BUILD)/win64/programs $(BUILD)/goldrast
	@$(call under_wine,$(WINE))

test-dll-win32: $(BUILD)/win32/programs $(BUILD)/goldrast
	@$(call under_wine,$(or $(WINE32),$(WINE)))

# Two runs of make must not build in one folder at once.
$(BUILD)/win64/programs: $(BUILD)/win64/d3d9.dll
$(BUILD)/win32/programs: $(BUILD)/win32/d3d9.dll

$(BUILD)/lint/%_win32.c.ok: D3D9_INCLUDES = --target=$(MINGW_win64) -isystem $(MINGW_INCLUDE)

else

# GCC cannot align the Win64 stack for AVX. A 32-bit caller or thread aligns it to only four bytes, so there each
# function that needs more aligns it itself.
EXACT += -Wa,-muse-unaligned-vector-move $(if $(filter x86_64%,$(MACHINE)),,-mincoming-stack-boundary=2)

# Only these two of the host's headers: the rest would hide mingw-w64's.
HOST_HEADERS := $(addprefix $(BUILD)/include/,xxhash.h stb)
INCLUDES += -isystem $(BUILD)/include
$(LIB_OBJECTS): | $(HOST_HEADERS)

$(HOST_HEADERS): $(BUILD)/include/%:
	@test -e $(HOST_INCLUDE)/$* || { echo "$(HOST_INCLUDE)/$* is missing: run 'make deps' or set HOST_INCLUDE" >&2; exit 1; }
	@mkdir -p $(@D)
	@ln -sfn $(abspath $(HOST_INCLUDE))/$* $@

# Reading <windows.h> is most of the front end's compile time. PRECOMPILE=1 reads it once, but defeats ccache.
ifneq ($(PRECOMPILE),)
PRECOMPILED := $(BUILD)/obj/precompiled_d3d9.h
PRECOMPILED_USERS := $(patsubst %.c,$(BUILD)/obj/%.o,$(shell grep -L 'define INITGUID' src/d3d9/*.c))
$(PRECOMPILED_USERS): private INCLUDES += -include $(PRECOMPILED) -Winvalid-pch
$(PRECOMPILED_USERS): | $(PRECOMPILED).gch

$(PRECOMPILED).gch:
	@mkdir -p $(@D)
	@echo '#include <d3d9.h>' >$(PRECOMPILED)
	$(COMPILE_SOURCE) -DCONST_VTABLE -DCOBJMACROS -x c-header $(PRECOMPILED) -o $@
endif

# The front end's objects are named, so that the linker finds the decorated names of 32-bit exports.
$(BUILD)/d3d9.dll: src/d3d9/d3d9.def $(filter $(BUILD)/obj/src/d3d9/%,$(LIB_OBJECTS)) $(LIBRARY)
	$(LINK) -shared -static -Wl,--enable-stdcall-fixup,--no-insert-timestamp $^ -luuid -lgdi32 -lz -o $@

.PHONY: $(BUILD)/programs
$(BUILD)/programs: $(patsubst %,$(BUILD)/%.exe,window_win32 $(DLL_EXAMPLES))
	@:

$(BUILD)/late_release.dll: $(BUILD)/obj/tests/dll/program/late_release_win32.o
	$(LINK) -shared -static $^ -o $@

$(BUILD)/window_win32.exe: $(BUILD)/obj/tests/dll/program/window_win32.o $(BUILD)/late_release.dll
	$(LINK) -static $^ -lgdi32 -o $@

# Direct3D comes from the DLL, which is searched first. The library gives only the hash and the PNG writer.
$(BUILD)/d3d9_scene.exe: $(patsubst %.c,$(BUILD)/obj/%.o,examples/d3d9_scene.c examples/frame.c $(wildcard examples/scene/*.c)) \
		$(LIBRARY)
	$(LINK) -static $(filter %.o,$^) -ld3d9 $(LIBRARY) -lz -o $@

endif
