# `make fuzz` runs each fuzzer for FUZZ_SECONDS under ASan and UBSan, and `make fuzz-NAME` runs one. `make fuzzers` only
# fills $(BUILD)/fuzz, which then runs anywhere without a compiler: `sh NAME.sh SECONDS [LIBFUZZER OPTION]...`.
# Corpora and findings stay in that folder. To replay a finding, run `$(BUILD)/fuzz/NAME FILE`.
#
# A fuzzer is fuzz/NAME.c and a row below. Only the first field is required.
#   FUZZ_GUIDES_NAME   patterns of the sources whose coverage guides the search
#   FUZZ_OPTIONS_NAME  options for libFuzzer
#   FUZZ_SEEDS_NAME    seed files, with wildcards. If fuzz/NAME_seeds.c exists, it is also run as `NAME_seeds FOLDER`,
#                      with any fuzz/NAME_seeds.asm as its input.
#   FUZZ_EXTRA_NAME    sources from outside the library, for both programs; these guide the search too
#   FUZZ_ISA_NAME      an instruction set whose kernels it needs beside the scalar ones

# The command without its entry point. Its embedded style sheet and script are data, and are added to the link.
FUZZ_CLI := $(filter-out src/cli/main.c,$(CLI_SOURCES))
$(BUILD)/fuzz/options $(BUILD)/fuzz/scene: $(BUILD)/obj/embedded/report_css.o $(BUILD)/obj/embedded/report_js.o

FUZZ_GUIDES_blocks := $(addprefix src/texture/,astc% bc% bptc.c decompress.c)
FUZZ_OPTIONS_blocks := -max_len=16 -len_control=0

FUZZ_GUIDES_capture := src/capture/% src/core/% src/shader/validate.c src/raster/bind% src/raster/cpu_sink.c
FUZZ_OPTIONS_capture := -max_len=32768 -timeout=120
FUZZ_SEEDS_capture := tests/capture/*.grc

FUZZ_GUIDES_d3d9 := src/d3d9/bytecode%
FUZZ_OPTIONS_d3d9 := -max_len=2048
FUZZ_EXTRA_d3d9 := examples/assembler.c

FUZZ_GUIDES_image := src/golden/read%
FUZZ_OPTIONS_image := -max_len=2048

FUZZ_GUIDES_lib := src/sh/archive.c src/sh/dcl.c src/sh/library.c
FUZZ_OPTIONS_lib := -max_len=8192
FUZZ_SEEDS_lib := tests/sh/modes.lib

FUZZ_GUIDES_list := src/golden/list.c
FUZZ_OPTIONS_list := -max_len=2048
FUZZ_SEEDS_list := fuzz/seeds/list.txt examples/goldens/hashes.txt

FUZZ_GUIDES_maxwell := src/nvn_cpu/maxwell%
FUZZ_OPTIONS_maxwell := -max_len=8192
FUZZ_SEEDS_maxwell := tests/maxwell/samples/cases/*.dksh

FUZZ_GUIDES_options :=
FUZZ_OPTIONS_options := -max_len=2048 -close_fd_mask=3
FUZZ_SEEDS_options := fuzz/seeds/options.txt
FUZZ_EXTRA_options := $(FUZZ_CLI)

FUZZ_GUIDES_pic := src/sh/picture.c
FUZZ_OPTIONS_pic := -max_len=8192
FUZZ_SEEDS_pic := tests/sh/samples/files/*.PIC tests/sh/samples/files/*.PAL

FUZZ_GUIDES_scene :=
FUZZ_OPTIONS_scene := -max_len=1024 -close_fd_mask=2
FUZZ_SEEDS_scene := fuzz/seeds/*.shscene tests/sh/samples/files/* tests/sh/samples/RAW.LIB
FUZZ_EXTRA_scene := $(FUZZ_CLI)

FUZZ_GUIDES_settings := $(addprefix src/,base/cores.c base/isa.c base/settings.c capture/environment.c core/context.c d3d9/log.c)
FUZZ_OPTIONS_settings := -max_len=1500 -close_fd_mask=2
FUZZ_SEEDS_settings := fuzz/seeds/settings/*

FUZZ_GUIDES_sh := $(addprefix src/sh/,machine.c module.c painter.c record.c shape%)
FUZZ_OPTIONS_sh := -max_len=16384 -timeout=20
FUZZ_SEEDS_sh := tests/sh/samples/files/*

FUZZ_GUIDES_x86 := src/sh/x86%
FUZZ_OPTIONS_x86 := -max_len=256 -use_value_profile=1

FUZZERS := $(sort $(patsubst FUZZ_GUIDES_%,%,$(filter FUZZ_GUIDES_%,$(.VARIABLES))))
FUZZ_CC ?= clang
FUZZ_SECONDS ?= 600
FUZZ := $(BUILD)/fuzz
FUZZ_CFLAGS := -O1 -gline-tables-only
FUZZ_SANITIZE := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-omit-frame-pointer
FUZZ_INCLUDES = -Itests -Iexamples $(D3D9_INCLUDES) -DCONST_VTABLE -DCOBJMACROS

.PHONY: fuzz fuzzers fuzz-always $(FUZZERS:%=fuzz-%)
fuzz: $(FUZZERS:%=fuzz-%)
fuzzers: $(foreach name,$(FUZZERS),$(FUZZ)/$(name) $(FUZZ)/$(name).seeds $(FUZZ)/$(name).sh)

$(FUZZERS:%=fuzz-%): fuzz-%: $(FUZZ)/% $(FUZZ)/%.seeds $(FUZZ)/%.sh
	sh $(FUZZ)/$*.sh $(FUZZ_SECONDS)

$(FUZZ)/%.sh: mk/fuzz.mk
	@mkdir -p $(@D)
	@printf '%s\n' 'cd "$$(dirname "$$0")" && mkdir -p $*.corpus || exit' 'seconds=$${1:-600}; [ $$# = 0 ] || shift' \
		'exec ./$* -max_total_time="$$seconds" -timeout=60 -print_final_stats=1 -artifact_prefix=$*- \' \
		'    $(FUZZ_OPTIONS_$*) "$$@" $*.corpus $*.seeds' >$@

$(FUZZ)/%.seeds: mk/fuzz.mk
	@rm -rf $@ $@.new && mkdir -p $@.new
	$(if $(FUZZ_SEEDS_$*),cp $(FUZZ_SEEDS_$*) $@.new)
	$(if $(wildcard fuzz/$*_seeds.c),$(BUILD)/seeders/$* $@.new <$(or $(wildcard fuzz/$*_seeds.asm),/dev/null))
	@mv $@.new $@

$(BUILD)/obj/fuzz/%.o: fuzz/%.c | $(D3D9_HEADERS)
	@mkdir -p $(@D)
	$(COMPILE) $(FUZZ_INCLUDES) -c $< -o $@
$(BUILD)/lint/fuzz/%: INCLUDES += -Iexamples -DCONST_VTABLE -DCOBJMACROS

# Fuzzers with the same kernels share a library. Each links its guides, compiled again with coverage, ahead of it.
define FUZZ_LIBRARY_RULE
$(BUILD)/fuzzed/$(1)/libgoldrast.a: fuzz-always
	+@$$(MAKE) --no-print-directory BUILD=$$(@D) CC=$(FUZZ_CC) CFLAGS='$(FUZZ_CFLAGS)' SANITIZE=address,undefined \
		ISAS=$(filter-out scalar,$(1)) STRICT= WERROR= $$@

$(BUILD)/obj/guides/$(1)/%.o: ISAS := $(filter-out scalar,$(1))
$(BUILD)/obj/guides/$(1)/%.o: %.c | $(D3D9_HEADERS)
	@mkdir -p $$(@D)
	$(FUZZ_CC) -std=c11 $$(DEFINES) $$(INCLUDES) $$(FUZZ_INCLUDES) $(FUZZ_CFLAGS) $(EXACT) $(WARNINGS) $(FUZZ_SANITIZE) \
		-fsanitize=fuzzer-no-link -pthread -MMD -MP -c $$< -o $$@
endef
fuzz_isa = $(or $(FUZZ_ISA_$(1)),scalar)
$(foreach isa,$(sort $(foreach name,$(FUZZERS),$(call fuzz_isa,$(name)))),$(eval $(call FUZZ_LIBRARY_RULE,$(isa))))

define FUZZER_RULE
$(FUZZ)/$(1): $(patsubst %.c,$(BUILD)/obj/guides/$(2)/%.o,fuzz/$(1).c fuzz/harness.c $(FUZZ_EXTRA_$(1)) \
		$(filter $(FUZZ_GUIDES_$(1)),$(LIB_SOURCES))) $(BUILD)/fuzzed/$(2)/libgoldrast.a
	@mkdir -p $$(@D)
	$(FUZZ_CC) $(FUZZ_SANITIZE) -fsanitize=fuzzer $$^ -pthread -Wl,--as-needed $$(LIBS) -o $$@

$(FUZZ)/$(1).seeds: $(wildcard $(FUZZ_SEEDS_$(1)) fuzz/$(1)_seeds.asm) $(if $(wildcard fuzz/$(1)_seeds.c),$(BUILD)/seeders/$(1))

$(BUILD)/seeders/$(1): $(patsubst %.c,$(BUILD)/obj/%.o,fuzz/$(1)_seeds.c fuzz/harness.c $(FUZZ_EXTRA_$(1))) $(BUILD)/libtestsupport.a $(LIBRARY)
	@mkdir -p $$(@D)
	$$(LINK) $$^ $$(LIBS) -o $$@
endef
$(foreach name,$(FUZZERS),$(eval $(call FUZZER_RULE,$(name),$(call fuzz_isa,$(name)))))
