# `make build/maxwell-cases` builds the runner of Maxwell shader cases; try `build/maxwell-cases --help`.

$(BUILD)/maxwell-cases: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/maxwell/runner/*.c)) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
