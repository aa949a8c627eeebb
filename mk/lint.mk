# `make lint` checks the layout of all C and C++ code with clang-format, and its substance with clang-tidy. Each file
# is a target, so -j works and a second run checks only what changed. `make lint-src/base` checks one folder, and
# `make format` puts the layout right. `make lint-docs`, a part of it, checks the links and paths in the docs.

CLANG ?= clang
CLANG_FORMAT ?= clang-format
CLANG_TIDY ?= clang-tidy

LINT_FILES := $(sort $(shell find $(wildcard include src tests bench examples fuzz) -name '*.[ch]' -o -name '*.cpp' -o -name '*.m'))
LINT_STAMPS := $(LINT_FILES:%=$(BUILD)/lint/%.ok)
LINT_FOLDERS := $(sort $(patsubst %/,lint-%,$(dir $(LINT_FILES))))

# The analyzer's default of 225,000 states for each function would take most of CI's time.
TIDY_STATES ?= 5000
TIDY_FLAGS = $(DEFINES) $(INCLUDES) -Itests $(D3D9_INCLUDES) $(CPPFLAGS) $(WARNINGS) -fno-caret-diagnostics \
	-Wreserved-identifier -Wno-error=reserved-identifier -Wno-reserved-macro-identifier \
	-Xclang -analyzer-config -Xclang max-nodes=$(TIDY_STATES)
$(BUILD)/lint/%.c.ok: TIDY_FLAGS += -std=c11
# A field left out is zero, which is its default. Unlike gcc, clang warns of that inside a designated initialiser.
$(BUILD)/lint/tests/%: TIDY_FLAGS += -Wno-missing-field-initializers
$(BUILD)/lint/%.cpp.ok: TIDY_FLAGS += -std=c++17 $(IMGUI_INCLUDES)
$(BUILD)/lint/%_simd.c.ok: TIDY_FLAGS += $(if $(filter avx2,$(ISAS)),$(ISA_FLAGS_avx2))
$(BUILD)/lint/src/ddraw/% $(BUILD)/lint/tests/ddraw/%: TIDY_FLAGS += -DCONST_VTABLE -DCOBJMACROS
$(BUILD)/lint/src/d3d9/% $(BUILD)/lint/tests/d3d9/%: TIDY_FLAGS += -DCONST_VTABLE -DCOBJMACROS

.PHONY: lint lint-docs format $(LINT_FOLDERS)
lint: lint-docs $(LINT_STAMPS)
$(foreach target,$(LINT_FOLDERS),$(eval $(target): $(filter $(target:lint-%=$(BUILD)/lint/%)/%,$(LINT_STAMPS))))

lint-docs:
	@awk -f mk/links.awk $(wildcard *.md) $(sort $(shell find docs tests -name '*.md'))

format:
	@$(CLANG_FORMAT) -i $(LINT_FILES)

# clang-tidy sees a header through the files that include it.
$(BUILD)/lint/%.h.ok: %.h .clang-format
	@$(CLANG_FORMAT) --dry-run --Werror $<
	@mkdir -p $(@D) && touch $@

# Objective-C is compiled against our own declarations of Metal, which `make check-metal METAL_CPP=FOLDER` compares with
# a copy of Apple's metal-cpp.
$(BUILD)/lint/%.m.ok: %.m $(filter %.h,$(LINT_FILES)) .clang-format
	@echo "lint $<"
	@$(CLANG_FORMAT) --dry-run --Werror $<
	@$(CLANG) -std=c11 -fsyntax-only -fobjc-arc -fobjc-runtime=macosx $(INCLUDES) -isystem tests/gpu/metal \
		$(WARNINGS) $(STRICT) -Werror $<
	@mkdir -p $(@D) && touch $@

.PHONY: check-metal
check-metal: $(filter %.m.ok,$(LINT_STAMPS))
	python3 tests/gpu/metal/check.py $(METAL_CPP)

$(BUILD)/lint/%.ok: % $(filter %.h,$(LINT_FILES)) .clang-format .clang-tidy tests/.clang-tidy | $(D3D9_HEADERS)
	@echo "lint $<"
	@$(CLANG_FORMAT) --dry-run --Werror $<
	@$(CLANG_TIDY) --quiet $< -- $(TIDY_FLAGS)
	@mkdir -p $(@D) && touch $@
