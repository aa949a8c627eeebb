# Checks of rules that the documents state. `make test` runs all of them, the maths on a sample.

.PHONY: test-layers test-libm test-maths check-maths
test: test-layers test-libm test-maths

# Includes follow the table of layers in docs/architecture.md.
test-layers:
	sh tests/rules/layers.sh

# No object calls a function of libm whose result may differ between systems.
NM ?= nm
test-libm: $(LIB_OBJECTS) $(CLI_SOURCES:%.c=$(BUILD)/obj/%.o)
	@CC='$(CC)' NM='$(NM)' sh tests/rules/libm.sh $^

# The shader's maths is equal on every path and within its bounds, over all 2^32 inputs. `$(BUILD)/tests/maths --help`
# lists what MATHS_FLAGS may hold.
check-maths: $(BUILD)/tests/maths
	$< $(MATHS_FLAGS)

test-maths: $(BUILD)/tests/maths
	@$< --stride 16411 >$(BUILD)/maths.txt || { cat $(BUILD)/maths.txt; false; }

$(BUILD)/tests/maths: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/shader/maths/*.c) tests/shader/bounds.c) $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ -lm -o $@
