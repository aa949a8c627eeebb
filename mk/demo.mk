# `make demo` renders the two large examples into $(BUILD)/demo and checks them against ref_images/. `make gallery` does
# so for the small scenes, and `make demo-bless` makes all of them the goldens. `make bless-sh_gallery` does that for
# one program.
# `make test-goldens`, part of `make test`, checks them at several thread counts on each instruction set. It spares the
# scalar path most runs of the large 3D scene, and `make test-goldens-full` does not.
# `make test-replay`, also part of it, records each as a capture and runs `goldrast check` on those.
# `make captures` only records them, in $(BUILD)/captures.

DEMOS := $(addprefix $(BUILD)/examples/,d3d9_scene imgui_demo)
GALLERY := $(BUILD)/examples/gallery
SH_GALLERY := $(BUILD)/examples/sh_gallery
NVN_GALLERY := $(BUILD)/examples/nvn_gallery
FAULT_GALLERY := $(BUILD)/examples/nvn_fault_gallery
GALLERIES := $(GALLERY) $(SH_GALLERY) $(NVN_GALLERY) $(FAULT_GALLERY) $(BUILD)/examples/nvn_scene

# To use a checkout of Dear ImGui, point these at it and at a library built from it.
IMGUI_BACKEND ?= /usr/share/doc/libimgui-dev/examples/backends/imgui_impl_dx9.cpp
IMGUI_INCLUDES ?= -isystem /usr/include/imgui -isystem /usr/include/imgui/backends -isystem /usr/include/stb
IMGUI_LIBS ?= -limgui -lstb

# COM objects made in C have no C++ type information for UndefinedBehaviorSanitizer to check.
INSTRUMENT_CXX = $(INSTRUMENT) $(if $(SANITIZE),-fno-sanitize=vptr)
COMPILE_CXX = $(CXX) -std=c++17 -Iinclude $(D3D9_INCLUDES) $(IMGUI_INCLUDES) $(CPPFLAGS) $(CXXFLAGS) $(EXACT) \
	$(INSTRUMENT_CXX) -MMD -MP

.PHONY: demo gallery demo-bless test-goldens test-goldens-full test-goldens-scene test-goldens-small
.PHONY: captures test-replay test-example bench-check
test: test-goldens test-replay $(if $(findstring thread,$(SANITIZE)),,test-example)

# The goldens' script takes the programs among a target's prerequisites.
goldens = sh mk/goldens.sh $(1) $(BUILD) $(filter $(BUILD)/examples/%,$^)

demo: $(DEMOS) $(BUILD)/goldrast
	@$(call goldens,check)

gallery: $(GALLERIES) $(BUILD)/goldrast
	@$(call goldens,check)

demo-bless: $(DEMOS) $(GALLERIES) $(BUILD)/goldrast
	@$(call goldens,bless)

bless-%: $(BUILD)/examples/% $(BUILD)/goldrast
	@$(call goldens,bless-only)

# Sanitizers are slow, so they get only the small pictures and the widest instruction set.
test-goldens: test-goldens-small $(if $(SANITIZE),,test-goldens-scene)

test-goldens-small: $(BUILD)/examples/imgui_demo $(GALLERIES) $(BUILD)/goldrast
	@$(if $(SANITIZE),GOLDEN_ISAS=widest) $(call goldens,every-path)

test-goldens-scene: $(BUILD)/examples/d3d9_scene $(BUILD)/goldrast
	@GOLDEN_SCALAR_THREADS=3 $(call goldens,every-path)

test-goldens-full: $(DEMOS) $(GALLERIES) $(BUILD)/goldrast
	@$(call goldens,every-path)

captures: $(DEMOS) $(GALLERIES) $(BUILD)/goldrast
	@$(call goldens,record)

test-replay: $(if $(SANITIZE),$(BUILD)/examples/imgui_demo,$(DEMOS)) $(GALLERIES) $(BUILD)/goldrast
	@$(call goldens,replay)

# Times `goldrast check` on 500 and on 5,000 captures.
bench-check: $(GALLERY) $(BUILD)/goldrast
	@sh bench/check.sh $(BUILD)

# A test suite that keeps its own goldens, as a user's would. Plain Criterion cannot start under ThreadSanitizer.
test-example: $(BUILD)/examples/golden_test
	$< $(TEST_FLAGS)

$(BUILD)/examples/golden_test: $(BUILD)/obj/examples/golden_test.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -lcriterion -o $@

$(BUILD)/obj/examples/%.o: examples/%.c | $(D3D9_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) $(D3D9_INCLUDES) -c $< -o $@

$(BUILD)/obj/examples/%.o: examples/%.cpp | $(D3D9_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE_CXX) $(WARNINGS) -c $< -o $@

# Some releases compress the back ends, since they are packaged as documentation. The others lie beside Direct3D 9's.
IMGUI_SOURCES := $(addprefix $(BUILD)/obj/imgui/imgui_impl_,dx9.cpp opengl3.cpp)
$(IMGUI_SOURCES): $(BUILD)/obj/imgui/%: $(wildcard $(IMGUI_BACKEND) $(IMGUI_BACKEND).gz)
	@mkdir -p $(@D)
	@source=$(dir $(IMGUI_BACKEND))$*; if [ -f $$source ]; then cat $$source >$@; \
	elif [ -f $$source.gz ]; then gzip -dc $$source.gz >$@; \
	else echo "$$source is missing: run 'make deps' or set IMGUI_BACKEND" >&2; exit 1; fi

$(BUILD)/obj/imgui/imgui_impl_dx9.o: $(BUILD)/obj/imgui/imgui_impl_dx9.cpp | $(D3D9_HEADERS)
	$(COMPILE_CXX) -c $< -o $@

$(BUILD)/examples/imgui_demo: $(BUILD)/obj/examples/imgui_demo.o $(BUILD)/obj/imgui/imgui_impl_dx9.o \
		$(BUILD)/obj/examples/frame.o $(LIBRARY)
	@mkdir -p $(@D)
	$(CXX) $(CXXFLAGS) $(LDFLAGS) $(INSTRUMENT_CXX) -pthread $^ $(IMGUI_LIBS) $(LIBS) -o $@

SCENE_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,examples/frame.c $(wildcard examples/scene/*.c))
GALLERY_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,examples/assembler.c $(wildcard examples/gallery/*.c)) $(SCENE_OBJECTS)

$(BUILD)/examples/d3d9_scene: $(SCENE_OBJECTS)

$(GALLERY): $(GALLERY_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

FAULT_SOURCES := $(wildcard $(addprefix tests/nvn_cpu/,gallery/*.c stand.c *_scenes.c))

$(FAULT_GALLERY): $(FAULT_SOURCES:%.c=$(BUILD)/obj/%.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

$(SH_GALLERY): examples/sh/gallery.sh
$(NVN_GALLERY): examples/nvn/cases.sh | $(BUILD)/maxwell-cases
$(SH_GALLERY) $(NVN_GALLERY):
	@mkdir -p $(@D)
	@cp $< $@ && chmod +x $@

# For Windows: `make build/win64/gallery.exe`. It draws with any d3d9.dll, and takes only hashes and PNG from the library.
$(BUILD)/gallery.exe: $(GALLERY_OBJECTS) $(LIBRARY)
	$(LINK) -static $(GALLERY_OBJECTS) -ld3d9 $(LIBRARY) -lz -o $@

$(BUILD)/examples/%: $(BUILD)/obj/examples/%.o $(BUILD)/obj/examples/frame.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -o $@

# Direct3D 9's tests write their shaders with the examples' assembler, as "assembler.h".
$(BUILD)/tests/d3d9: $(BUILD)/obj/examples/assembler.o
$(BUILD)/obj/tests/d3d9/%.o: INCLUDES += -Iexamples
$(BUILD)/lint/tests/d3d9/%: INCLUDES += -Iexamples
