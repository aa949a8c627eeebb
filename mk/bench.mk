# `make bench` times goldrast against llvmpipe. BENCH_FLAGS goes to the program; try BENCH_FLAGS=--help.
# It then runs `make bench-sh`, which times the SH front end.
# `make bench-verify` judges OpenGL's pictures of the scenes; PICTURES=DIR takes those of another machine.

BENCH_SH = $(BUILD)/bench-sh tests/sh/samples/files

.PHONY: bench bench-sh bench-verify
bench: $(BUILD)/bench $(BUILD)/bench-sh
	$< $(BENCH_FLAGS)
	$(BENCH_SH)

bench-sh: $(BUILD)/bench-sh
	$(BENCH_SH)

bench-verify: $(BUILD)/bench $(BUILD)/goldrast
	bench/verify.sh $(BUILD) $(PICTURES)

$(BUILD)/obj/bench/%.o: bench/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(STRICT) -c $< -o $@

$(BUILD)/bench: $(patsubst %.c,$(BUILD)/obj/%.o,$(filter-out bench/sh.c,$(wildcard bench/*.c))) $(LIBRARY)
	$(LINK) $^ $(LIBS) -ldl -o $@

$(BUILD)/bench-sh: $(BUILD)/obj/bench/sh.o $(BUILD)/obj/bench/support.o $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
