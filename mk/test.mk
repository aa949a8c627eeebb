# One Criterion program for each folder of tests/. `make test-shader` runs one; TEST_FLAGS goes to Criterion.
# TEST_CFLAGS follows CFLAGS for the tests alone, which compile sooner with less optimisation.

TEST_FOLDERS := $(filter-out support $(if $(DARWIN),reliability),$(sort $(patsubst tests/%/,%,$(dir $(wildcard tests/*/*.c)))))
TEST_SUPPORT := $(BUILD)/libtestsupport.a

.PHONY: test
test: $(TEST_FOLDERS:%=test-%)

test-%: $(BUILD)/tests/%
	$< $(TEST_FLAGS)

$(BUILD)/obj/tests/%.o: tests/%.c
	@mkdir -p $(@D)
	$(COMPILE) $(TEST_CFLAGS) -Itests -c $< -o $@

$(TEST_SUPPORT): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/support/*.c))
	@mkdir -p $(@D)
	@rm -f $@
	@$(AR) qcs $@ $^

define TEST_RULE
$(BUILD)/tests/$(1): $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/$(1)/*.c)) $(TEST_SUPPORT) $(LIBRARY)
	@mkdir -p $$(@D)
	$$(LINK) $$(filter %.o,$$^) $$(filter-out %.o,$$^) $$(LIBS) $$(TEST_SHIMS) -lcriterion -o $$@
endef
$(foreach folder,$(TEST_FOLDERS),$(eval $(call TEST_RULE,$(folder))))

# Shaders on ranges are tried on the same random shaders as the executor.
$(BUILD)/tests/range: $(BUILD)/obj/tests/shader/harness.o
