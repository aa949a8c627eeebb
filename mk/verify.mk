# `make test-verify` verifies every golden on lavapipe under the validation layers, and seeds the faults into the CPU
# sink. `make verify-goldens` verifies them with SINK on its default device, and `make seeded-faults` seeds the faults
# into it. VERIFY_FLAGS goes to `goldrast verify`.

SINK ?= vulkan

.PHONY: test-verify verify-goldens verify-lavapipe seeded-faults seeded-faults-cpu
test-verify: verify-lavapipe seeded-faults-cpu

verify-goldens: captures
	@sh mk/verify.sh $(BUILD) --sink $(SINK) $(VERIFY_FLAGS)

verify-lavapipe: captures
	@GOLDRAST_VULKAN_DEVICE=llvmpipe GOLDRAST_VULKAN_VALIDATE=1 sh mk/verify.sh $(BUILD) --sink vulkan $(VERIFY_FLAGS)

seeded-faults: $(BUILD)/seeded-faults captures
	@$< $(SINK) $(BUILD)/captures

seeded-faults-cpu: $(BUILD)/seeded-faults captures
	@$< cpu $(BUILD)/captures

$(BUILD)/seeded-faults: $(patsubst %.c,$(BUILD)/obj/%.o,$(wildcard tests/verify/faults/*.c)) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@
