# `make matrix` checks that every build in tests/matrix/rows.txt gives the same hashes, and prints a table.
# `make matrix-riscv64` runs one build's rows, and `make matrix-quick` a sample on AArch64 and on this build.
# `make matrix-bless` rewrites the hashes of the random scenes from the oracle. See docs/determinism.md.

MATRIX := $(BUILD)/matrix
MATRIX_BUILDS := gcc-O0 gcc-O3 clang-O0 clang-O3 i686 aarch64 riscv64 win64

# A build's compiler and flags. MATRIX_ISAS_i686 and the like narrow its instruction sets. win64 is that of `make dll`.
MATRIX_gcc-O0 := gcc -O0
MATRIX_gcc-O3 := gcc -O3
MATRIX_clang-O0 := clang -O0
MATRIX_clang-O3 := clang -O3
MATRIX_i686 := i686-linux-gnu-gcc -O2 -Wno-psabi
MATRIX_aarch64 := aarch64-linux-gnu-gcc -O2
MATRIX_riscv64 := riscv64-linux-gnu-gcc -O2
MATRIX_aarch64-quick := aarch64-linux-gnu-gcc -O1

MATRIX_GOALS := $(addprefix matrix-,$(MATRIX_BUILDS) aarch64-quick)
MATRIX_CAPTURE := $(MATRIX)/imgui_demo.grc

.PHONY: matrix matrix-quick matrix-native matrix-bless matrix-always $(MATRIX_GOALS)

# Every build runs before any difference stops make.
matrix: $(MATRIX_BUILDS:%=$(MATRIX)/%/table)
	@sh tests/matrix/table.sh $^

matrix-quick: $(MATRIX)/native/table $(MATRIX)/aarch64-quick/table
	@sh tests/matrix/table.sh $^

$(MATRIX_GOALS) matrix-native: matrix-%: $(MATRIX)/%/table
	@sh tests/matrix/table.sh $^

$(MATRIX)/%/table: $(MATRIX)/%/matrix-hashes $(MATRIX_CAPTURE) matrix-always
	@WINE='$(WINE)' sh tests/matrix/run.sh $(BUILD) $* >$@

# Front ends are half of a build's time, so the short form replays the goldens' captures.
$(MATRIX)/aarch64-quick/table: captures
$(MATRIX)/aarch64-quick/matrix-hashes: export WITHOUT_FRONT_ENDS := 1

$(MATRIX)/native/matrix-hashes: $(BUILD)/matrix-hashes
	@mkdir -p $(@D)
	@cp $< $@

$(BUILD)/win64/matrix-hashes.exe: $(BUILD)/win64/d3d9.dll
$(MATRIX)/win64/matrix-hashes: $(BUILD)/win64/matrix-hashes.exe
	@mkdir -p $(@D)
	@cp $< $(<D)/d3d9.dll $(@D) && touch $@

$(MATRIX)/%/matrix-hashes: matrix-always
	@command -v $(firstword $(MATRIX_$*)) >/dev/null || \
		{ echo "$(firstword $(MATRIX_$*)) is missing: run 'make deps-all'" >&2; exit 1; }
	+@$(MAKE) --no-print-directory BUILD=$(@D) CC=$(firstword $(MATRIX_$*)) CFLAGS='$(wordlist 2,9,$(MATRIX_$*)) -g0' \
		CPU_ONLY=1 CPPFLAGS= TEST_CFLAGS= SANITIZE= LDFLAGS='-static -s' \
		$(if $(MATRIX_ISAS_$*),ISAS='$(MATRIX_ISAS_$*)') $@

# Dear ImGui is not packaged for cross compilers, so its golden is recorded here and replayed there.
$(MATRIX_CAPTURE): $(BUILD)/examples/imgui_demo ref_images/hashes.txt
	@mkdir -p $(@D)
	@GOLDEN_INPUT=ref_images/imgui_demo.png.input GOLDRAST_CAPTURE=$@ $< $(@:.grc=.png) >$(@:.grc=.txt)

matrix-bless: $(BUILD)/matrix-hashes
	GOLDRAST_ISA=scalar GOLDRAST_THREADS=1 $< 200 16 >$(BUILD)/matrix-hashes.txt
	grep -v '^# path' $(BUILD)/matrix-hashes.txt >tests/matrix/hashes.txt

# The program of one build. Its examples are compiled again, each with another name for `main`.
MATRIX_MAIN_gallery := examples/gallery/main.c
MATRIX_MAIN_d3d9_scene := examples/d3d9_scene.c
MATRIX_MAIN_nvn_scene := examples/nvn_scene.c
MATRIX_MAIN_nvn_fault_gallery := $(wildcard tests/nvn_cpu/gallery/*.c)
MATRIX_EXAMPLES := gallery d3d9_scene nvn_scene nvn_fault_gallery

define MATRIX_MAIN_RULE
$(BUILD)/obj/matrix/$(1).o: $(MATRIX_MAIN_$(1)) | $(D3D9_HEADERS)
	@mkdir -p $$(@D)
	$$(COMPILE) $$(D3D9_INCLUDES) -Itests -Dmain=$(1)_main -c $$< -o $$@
endef
$(foreach example,$(MATRIX_EXAMPLES),$(eval $(call MATRIX_MAIN_RULE,$(example))))

MATRIX_CLI_SOURCES := $(addprefix src/cli/,command.c files.c options.c walk.c) \
	$(filter-out %/sh_options.c,$(wildcard src/cli/input*.c src/cli/sh_*.c))
MATRIX_SOURCES := $(MATRIX_CLI_SOURCES) $(FAULT_SOURCES) tests/support/polygon_scene.c \
	$(wildcard tests/matrix/program/*.c tests/support/scene*.c) $(filter-out %/main.c,$(wildcard tests/maxwell/runner/*.c))
MATRIX_UNUSED := $(foreach example,$(MATRIX_EXAMPLES),$(MATRIX_MAIN_$(example):.c=.o)) \
	src/golden/png_write.o src/golden/deflate.o src/golden/goldens% src/golden/list% src/guest/% src/ddraw/%
MATRIX_OBJECTS := $(MATRIX_EXAMPLES:%=$(BUILD)/obj/matrix/%.o) \
	$(filter-out $(MATRIX_UNUSED:%=$(BUILD)/obj/%),$(MATRIX_SOURCES:%.c=$(BUILD)/obj/%.o) $(GALLERY_OBJECTS) $(LIB_OBJECTS))

ifneq ($(WITHOUT_FRONT_ENDS),)
FRONT_END_PARTS := $(addsuffix /%,matrix examples src/d3d9 src/nvn_cpu src/sh src/cli tests/maxwell tests/nvn_cpu) \
	tests/matrix/program/goldens.o
MATRIX_OBJECTS := $(filter-out $(addprefix $(BUILD)/obj/,$(FRONT_END_PARTS)),$(MATRIX_OBJECTS))
$(BUILD)/obj/tests/matrix/program/main.o: DEFINES += -DWITHOUT_FRONT_ENDS
endif

$(BUILD)/matrix-hashes: $(MATRIX_OBJECTS)
	$(LINK) $^ $(if $(CPU_ONLY),-lm,$(LIBS)) -o $@

# On Windows, Direct3D 9 comes from the DLL.
ifneq ($(findstring mingw,$(MACHINE)),)
$(MATRIX_CLI_SOURCES:%.c=$(BUILD)/obj/%.o): INCLUDES += -include tests/matrix/program/posix_win32.h
$(MATRIX_OBJECTS): | $(HOST_HEADERS)

$(BUILD)/matrix-hashes.exe: $(filter-out $(BUILD)/obj/src/d3d9/%,$(MATRIX_OBJECTS))
	$(LINK) -static $^ -ld3d9 -o $@
endif
