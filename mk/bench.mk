# `make bench` times goldrast against llvmpipe. BENCH_FLAGS goes to the program; try BENCH_FLAGS=--help.
# MESA=DIR adds the llvmpipe of a conda prefix, and the faster of the two is the peer.
# It then runs `make bench-sh`, which times the SH front end.
# `make bench-verify` judges OpenGL's pictures of the scenes; PICTURES=DIR takes those of another machine.

BENCH_SH = $(BUILD)/bench-sh tests/sh/samples/files

BENCH_INCLUDES := -Iexamples -DCOBJMACROS
$(BUILD)/lint/bench/%: INCLUDES += $(BENCH_INCLUDES)

.PHONY: bench bench-sh bench-verify
bench: $(BUILD)/bench $(BUILD)/bench-sh
	$< $(if $(MESA),--mesa $(MESA)) $(BENCH_FLAGS)
	$(BENCH_SH)

bench-sh: $(BUILD)/bench-sh
	$(BENCH_SH)

bench-verify: $(BUILD)/bench $(BUILD)/goldrast
	bench/verify.sh $(BUILD) $(PICTURES)

$(BUILD)/obj/bench/%.o: bench/%.c | $(addprefix $(BUILD)/include/,d3d9.h d3d9types.h d3d9caps.h)
	@mkdir -p $(@D)
	$(COMPILE) $(BENCH_INCLUDES) $(D3D9_INCLUDES) $(STRICT) -c $< -o $@

$(BUILD)/bench: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out bench/sh.c,$(wildcard bench/*.c))) \
		$(patsubst %,$(BUILD)/obj/tests/maxwell/runner/%.o,files repackage rig) \
		$(BUILD)/obj/examples/assembler.o $(LIBRARY)
	$(LINK) $(filter-out $(LIBRARY),$^) $(LIBRARY) $(LIBS) -ldl -o $@

$(BUILD)/bench-sh: $(BUILD)/obj/bench/sh.o $(BUILD)/obj/bench/support.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
