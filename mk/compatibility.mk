# `make test-compatibility` compares the public interface with its pinned list, and opens the files of version 1.
# `make pin-interface` adds to that list. No target writes to tests/compatibility/version_1.

.PHONY: test-interface pin-interface test-version-1
test-compatibility: test-interface test-version-1

interface = sh tests/compatibility/interface.sh $(1) $< $(BUILD)/interface $(CC)

test-interface: $(SHARED)
	@$(call interface,check)

pin-interface: $(SHARED)
	@$(call interface,pin)

test-version-1: $(BUILD)/goldrast
	@sh tests/compatibility/version_1.sh $< $(BUILD)/version_1
