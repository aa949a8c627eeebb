# Direct3D 9 and DirectDraw headers. To compile against them, add $(D3D9_INCLUDES) and depend on `| $(D3D9_HEADERS)`.
# Off Windows, five of mingw-w64's headers are linked into the build, since the rest would hide the C library's.

ifeq ($(findstring mingw,$(MACHINE)),)
D3D9_HEADERS := $(addprefix $(BUILD)/include/,d3d9.h d3d9types.h d3d9caps.h ddraw.h _mingw_dxhelper.h)
D3D9_INCLUDES := -isystem include/goldrast/win32 -isystem $(BUILD)/include

$(D3D9_HEADERS): $(BUILD)/include/%:
	@test -f $(MINGW_INCLUDE)/$* || { echo "$(MINGW_INCLUDE)/$* is missing: run 'make deps' or set MINGW_INCLUDE" >&2; exit 1; }
	@mkdir -p $(@D)
	@ln -sf $(abspath $(MINGW_INCLUDE))/$* $@
endif

D3D9_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard src/d3d9/*.c src/guest/*.c tests/guest/*.c tests/d3d9/*.c src/ddraw/*.c tests/ddraw/*.c))
$(D3D9_OBJECTS): INCLUDES += $(D3D9_INCLUDES) -DCONST_VTABLE -DCOBJMACROS
$(D3D9_OBJECTS): | $(D3D9_HEADERS)
