# `make test-x86-peer` compares the interpreter of shapes' x86 blocks with the Unicorn emulator on X86_PROGRAMS random
# programs. `$(BUILD)/tests/x86-peer 1 NUMBER` runs one again.

X86_PROGRAMS ?= 20000

.PHONY: test-x86-peer
test-x86-peer: $(BUILD)/tests/x86-peer
	$< $(X86_PROGRAMS)

$(BUILD)/tests/x86-peer: $(BUILD)/obj/tests/sh/peer/x86.o $(LIBRARY)
	@mkdir -p $(@D)
	$(LINK) $^ $(LIBS) -lunicorn -o $@
