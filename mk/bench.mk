# `make bench` times goldrast against llvmpipe. BENCH_FLAGS goes to the program; try BENCH_FLAGS=--help.

.PHONY: bench
bench: $(BUILD)/bench
	$< $(BENCH_FLAGS)

$(BUILD)/obj/bench/%.o: bench/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(STRICT) -c $< -o $@

$(BUILD)/bench: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard bench/*.c)) $(LIBRARY)
	$(LINK) $^ $(LIBS) -ldl -o $@
