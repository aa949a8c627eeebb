# `make build/maxwell-cases` builds the runner of Maxwell shader cases; try `build/maxwell-cases --help`.
# `make test-maxwell-cases`, part of `make test`, runs the samples in both packagings on every instruction set.

.PHONY: test-maxwell-cases
test: test-maxwell-cases

test-maxwell-cases: $(BUILD)/maxwell-cases $(BUILD)/goldrast
	@$(if $(SANITIZE),GOLDEN_ISAS=widest) sh tests/maxwell/runner/check.sh $(BUILD)

$(BUILD)/maxwell-cases: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/maxwell/runner/*.c)) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

# `make test-maxwell-verify`, also part of `make test`, judges the GPU's pictures of the samples with `goldrast verify`.
.PHONY: test-maxwell-verify
test: test-maxwell-verify

test-maxwell-verify: $(BUILD)/maxwell-cases $(BUILD)/goldrast
	@sh tests/maxwell/runner/verify.sh $(BUILD)
