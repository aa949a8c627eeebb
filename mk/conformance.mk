# `make conformance` runs Wine's Direct3D 9 tests on the 64-bit DLL, and fails on any test function that does not pass
# unless it is listed in tests/conformance/known-failures.txt. `make conformance-quick` runs a fixed part of the visual
# suite. The runner is not part of this repository: without it, both say so and succeed.

WINE_D3D9 ?= ../shared/conformance/wine-d3d9
CONFORMANCE_FLAGS ?= -j 2

.PHONY: conformance conformance-quick
ifeq ($(wildcard $(WINE_D3D9)),)
conformance conformance-quick:
	@echo "$@: SKIPPED, since $(WINE_D3D9) is missing. Set WINE_D3D9 to the runner of Wine's tests."
else
run_conformance = sh mk/conformance.sh $(WINE_D3D9) $(BUILD)/$@.tsv --dll $< $(CONFORMANCE_FLAGS)

conformance: $(BUILD)/win64/d3d9.dll
	@$(run_conformance)

conformance-quick: $(BUILD)/win64/d3d9.dll
	@$(run_conformance) --suite visual --only "^($$(grep -v '^#' tests/conformance/quick.txt | paste -sd '|'))$$"
endif
