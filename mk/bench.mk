# `make bench` times goldrast against llvmpipe. BENCH_FLAGS goes to the program; try BENCH_FLAGS=--help.
# MESA=DIR adds the llvmpipe of a conda prefix, and the faster of the two is the peer.
# The Wine row needs wine, xvfb-run and mingw-w64, and is left out without them or with BENCH_WINE=no.
# It then runs `make bench-sh`, which times the SH front end.
# `make bench-verify` judges OpenGL's pictures of the scenes; PICTURES=DIR takes those of another machine.

BENCH_SH = $(BUILD)/bench-sh tests/sh/samples/files

BENCH_HEADERS := $(if $(findstring mingw,$(MACHINE)),,$(addprefix $(BUILD)/include/,d3d9.h d3d9types.h d3d9caps.h))
BENCH_INCLUDES := -Iexamples -DCOBJMACROS
$(BUILD)/lint/bench/%: INCLUDES += $(BENCH_INCLUDES)

# Why the Wine row cannot be measured, or nothing.
BENCH_MISSING = $(firstword $(foreach tool,wine xvfb-run $(MINGW_win64)-gcc,$(if $(shell command -v $(tool)),,$(tool))))
WITHOUT_WINE = $(if $(filter no,$(BENCH_WINE)),BENCH_WINE=no,$(if $(BENCH_MISSING),no $(BENCH_MISSING)))

.PHONY: bench bench-sh bench-verify
bench: $(BUILD)/bench $(BUILD)/bench-sh
	+@$(if $(WITHOUT_WINE),:,$(MAKE) --no-print-directory $(BUILD)/win64/bench.exe)
	$(if $(WITHOUT_WINE),$< --no-wine '$(WITHOUT_WINE)',xvfb-run -a $< --wine $(BUILD)/win64) \
		$(if $(MESA),--mesa $(MESA)) $(BENCH_FLAGS)
	$(BENCH_SH)

bench-sh: $(BUILD)/bench-sh
	$(BENCH_SH)

bench-verify: $(BUILD)/bench $(BUILD)/goldrast
	bench/verify.sh $(BUILD) $(PICTURES)

$(BUILD)/obj/bench/%.o: bench/%.c | $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) $(BENCH_INCLUDES) $(D3D9_INCLUDES) $(STRICT) -c $< -o $@

$(BUILD)/obj/bench/%.o: bench/%.cpp | $(BENCH_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE_CXX) $(WARNINGS) -c $< -o $@

# Its own loader would take OpenGL from the system's libGL, whichever Mesa made the context.
$(BUILD)/obj/imgui/imgui_impl_opengl3.o: $(BUILD)/obj/imgui/imgui_impl_opengl3.cpp
	$(COMPILE_CXX) -DIMGUI_IMPL_OPENGL_LOADER_CUSTOM -include imgui_impl_opengl3_loader.h -c $< -o $@

BENCH_SOURCES := $(filter-out bench/sh.c bench/main_win32.c,$(wildcard bench/*.c bench/*.cpp)) examples/assembler.c \
	$(addprefix tests/maxwell/runner/,files.c repackage.c rig.c)

# The C++ library is static, because a newer Mesa must be free to load a newer one.
$(BUILD)/bench: $(patsubst %,$(BUILD)/obj/%.o,$(basename $(BENCH_SOURCES)) imgui/imgui_impl_dx9 imgui/imgui_impl_opengl3) \
		$(LIBRARY)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $(INSTRUMENT_CXX) -pthread -static-libstdc++ -static-libgcc \
		$(filter-out $(LIBRARY),$^) $(LIBRARY) -Wl,-Bstatic $(IMGUI_LIBS) -Wl,-Bdynamic $(LIBS) -ldl -o $@

BENCH_WIN32 := main_win32 player support renderer_d3d9 programs_d3d9 read_back scenes scene_level scene_shadows staging \
	assets dxt

$(BUILD)/bench.exe: $(BENCH_WIN32:%=$(BUILD)/obj/bench/%.o) $(BUILD)/obj/examples/assembler.o | $(BUILD)/d3d9.dll
	$(LINK) -static $^ -ld3d9 -o $@

$(BUILD)/bench-sh: $(BUILD)/obj/bench/sh.o $(BUILD)/obj/bench/support.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
