# `make test-reliability`, part of `make test`, refuses each allocation in turn, runs eight contexts at once, and watches
# memory over 10,000 frames. `make reliability` is its long form. It needs the linker's --wrap, which macOS lacks.

RELIABILITY_OBJECTS := $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/reliability/*.c))
$(RELIABILITY_OBJECTS): INCLUDES += $(D3D9_INCLUDES) -Iexamples -DCONST_VTABLE -DCOBJMACROS
$(RELIABILITY_OBJECTS): WARNINGS += -Wno-missing-field-initializers
$(RELIABILITY_OBJECTS): | $(D3D9_HEADERS)
$(BUILD)/lint/tests/reliability/%: TIDY_FLAGS += -Iexamples -DCONST_VTABLE -DCOBJMACROS

# Only code that is linked in is wrapped, so zlib's archive is taken where there is one.
WRAPPED := $(shell awk -F '[(,)]' '/^WRAP/ { print "-Wl,--wrap=" $$2 }' tests/reliability/heap.c)
$(BUILD)/tests/reliability: private LIBS := $(WRAPPED) $(wildcard $(shell $(CC) -print-file-name=libz.a)) $(LIBS)
$(BUILD)/tests/reliability: $(BUILD)/obj/examples/assembler.o

.PHONY: reliability
reliability: $(BUILD)/tests/reliability
	RELIABILITY=whole $< $(TEST_FLAGS)
