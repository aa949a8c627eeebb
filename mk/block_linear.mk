# `make check-block-linear PAIRS=FOLDER` checks the texture layout against tegra_swizzle's block_linear/ files.

.PHONY: check-block-linear
check-block-linear: $(BUILD)/block-linear-pairs
	$< $(or $(PAIRS),$(error set PAIRS to the folder of the files))

$(BUILD)/block-linear-pairs: $(patsubst %,$(BUILD)/obj/tests/nvn_cpu/%.o,pairs/main memory_scenes stand) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
