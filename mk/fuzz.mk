# `make fuzz` runs each fuzzer for FUZZ_SECONDS, under ASan and UBSan: fuzz-d3d9 for the decoder and translator of
# Direct3D 9 shaders, and fuzz-capture for the reader and replay of captures. The corpora and any finding stay in
# $(BUILD)/fuzz. To replay a finding, run $(BUILD)/fuzz/d3d9_shader FILE or $(BUILD)/fuzz/capture FILE.

FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ := $(BUILD)/fuzz
FUZZ_SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all
FUZZ_FLAGS = -std=c11 $(DEFINES) -O1 -g $(INCLUDES) -Itests -Iexamples $(D3D9_INCLUDES) $(EXACT) $(WARNINGS) -MMD -MP

# Only what a shader passes through is instrumented, and only the front end guides the search. The library gives the rest.
FUZZ_GUIDES := $(wildcard src/d3d9/bytecode*.c)
FUZZ_SOURCES := fuzz/d3d9_shader.c $(FUZZ_GUIDES) $(addprefix src/d3d9/,emit.c effects.c fetch4.c) src/base/memory.c \
	$(filter-out %_simd.c,$(wildcard src/shader/*.c))
FUZZ_OBJECTS := $(FUZZ_SOURCES:%.c=$(BUILD)/obj/fuzzed/%.o)
$(FUZZ_GUIDES:%.c=$(BUILD)/obj/fuzzed/%.o): FUZZ_FLAGS += -fsanitize=fuzzer-no-link

$(BUILD)/obj/fuzzed/%.o: %.c | $(D3D9_HEADERS)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_FLAGS) $(FUZZ_SANITIZE) -c $< -o $@

$(FUZZ)/d3d9_shader: $(FUZZ_OBJECTS) $(LIBRARY)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_SANITIZE) -fsanitize=fuzzer $^ -pthread $(LIBS) -o $@

$(FUZZ)/d3d9_seeds: $(BUILD)/obj/fuzzed/fuzz/d3d9_seeds.o $(BUILD)/obj/examples/assembler.o $(LIBRARY)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_SANITIZE) $^ -pthread $(LIBS) -o $@

.PHONY: fuzz fuzz-d3d9 fuzz-capture
fuzz: fuzz-d3d9 fuzz-capture

fuzz-d3d9: $(FUZZ)/d3d9_shader $(FUZZ)/d3d9_seeds
	@mkdir -p $(FUZZ)/corpus
	$(FUZZ)/d3d9_seeds $(FUZZ)/corpus < fuzz/d3d9_seeds.asm
	$(FUZZ)/d3d9_shader -max_total_time=$(FUZZ_SECONDS) -max_len=2048 -timeout=60 -print_final_stats=1 \
		-artifact_prefix=$(FUZZ)/ $(FUZZ)/corpus
$(BUILD)/lint/fuzz/%: INCLUDES += -Iexamples

# A replay reaches the whole core, so all of it is instrumented, with only the scalar kernels.
CAPTURE_FUZZ_SOURCES := fuzz/capture.c $(filter-out src/d3d9/% src/golden/%,$(LIB_SOURCES))
CAPTURE_FUZZ_GUIDES := src/capture/% src/core/% src/shader/validate.c src/raster/bind.c src/raster/cpu_sink.c

$(BUILD)/obj/replayed/%.o: ISAS :=
$(BUILD)/obj/replayed/%.o: %.c
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_FLAGS) $(FUZZ_SANITIZE) $(if $(filter $(CAPTURE_FUZZ_GUIDES),$<),-fsanitize=fuzzer-no-link) -c $< -o $@

$(FUZZ)/capture: $(CAPTURE_FUZZ_SOURCES:%.c=$(BUILD)/obj/replayed/%.o) $(LIBRARY)
	@mkdir -p $(@D)
	$(FUZZ_CC) $(FUZZ_SANITIZE) -fsanitize=fuzzer $^ -pthread $(LIBS) -o $@

$(FUZZ)/capture_seeds: fuzz/capture_seeds.c $(BUILD)/libtestsupport.a $(LIBRARY)
	@mkdir -p $(@D)
	$(COMPILE) -Itests $^ $(LIBS) -o $@

fuzz-capture: $(FUZZ)/capture $(FUZZ)/capture_seeds
	@mkdir -p $(FUZZ)/captures
	$(FUZZ)/capture_seeds $(FUZZ)/captures
	cp tests/capture/*.grc $(FUZZ)/captures
	$(FUZZ)/capture -max_total_time=$(FUZZ_SECONDS) -max_len=32768 -timeout=120 -print_final_stats=1 \
		-artifact_prefix=$(FUZZ)/ $(FUZZ)/captures
