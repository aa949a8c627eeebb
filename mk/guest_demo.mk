# `make guest-demo` compiles the Direct3D 9 scene as a 32-bit Windows program, and runs it in the Unicorn emulator
# through the guest bridge. See docs/guest-bridge.md.

GUEST_DEMO := $(BUILD)/guest
GUEST_HOST_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard examples/guest/*.c))
GUEST_SOURCES := examples/d3d9_scene.c examples/frame.c $(wildcard examples/guest/program/*.c)
GUEST_HEADERS := $(wildcard examples/*.h examples/scene/*.h examples/guest/program/*.h include/goldrast/*.h)

# With these, ESP is fixed in each function, and the instruction after a stdcall call undoes what the callee popped.
# The host compares that instruction with what the bridge pops.
GUEST_FIXED_STACK := -maccumulate-outgoing-args -fno-combine-stack-adjustments -fno-peephole2 -fno-schedule-insns2 \
	-fno-optimize-sibling-calls -fno-crossjumping
# No C library is linked. SSE4.1 stands in for floor.
GUEST_NO_LIBRARY := -msse4.1 -fno-trapping-math -mno-stack-arg-probe \
	-fno-tree-loop-distribute-patterns -D__USE_MINGW_ANSI_STDIO=0 -D_KERNEL32_ -D_USER32_
# Unicorn's stores are slow, so the formulas of the textures and meshes are inlined to keep them off the stack.
GUEST_FEW_STORES := -O3 -finline-limit=100000 -fno-tree-vectorize
GUEST_COMPILE = $(MINGW_win32)-gcc -std=gnu11 -O2 -Iinclude $(WARNINGS) -ffp-contract=off -fno-math-errno -mfpmath=sse \
	$(GUEST_FIXED_STACK) $(GUEST_NO_LIBRARY)

.PHONY: guest-demo
guest-demo: $(GUEST_DEMO)/guest_host $(GUEST_DEMO)/d3d9_scene.exe $(BUILD)/examples/d3d9_scene
	@sh mk/guest_demo.sh $^

$(GUEST_DEMO)/guest_host: $(GUEST_HOST_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -lunicorn -o $@

$(GUEST_DEMO)/libhost.a: examples/guest/program/host.def
	@command -v $(MINGW_win32)-gcc >/dev/null || { echo "$(MINGW_win32)-gcc is missing: run 'make deps-all'" >&2; exit 1; }
	@mkdir -p $(@D)
	cd $(@D) && $(MINGW_win32)-dlltool -d $(abspath $<) -l $(@F)

$(GUEST_DEMO)/scene.o: $(wildcard examples/scene/*.c) $(GUEST_HEADERS) | $(GUEST_DEMO)/libhost.a
	printf '#include "%s"\n' $(filter %.c,$^) | $(GUEST_COMPILE) $(GUEST_FEW_STORES) -x c -c - -o $@

$(GUEST_DEMO)/d3d9_scene.exe: $(GUEST_SOURCES) $(GUEST_HEADERS) $(GUEST_DEMO)/scene.o $(GUEST_DEMO)/libhost.a
	$(GUEST_COMPILE) -nostdlib -Wl,--entry=_start@4 $(filter-out %.h,$^) -ld3d9 -lddraw -o $@

$(BUILD)/lint/examples/guest/program/%: D3D9_INCLUDES = --target=$(MINGW_win32) -isystem $(MINGW_INCLUDE)
