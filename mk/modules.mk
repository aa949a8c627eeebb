# `make test-modules` validates the SPIR-V of every golden and of random shaders, and translates it to MSL. It needs no
# GPU, but SPIRV-Cross and SPIRV-Tools, which `make deps-all` installs. It uses the captures that `make test` left.

.PHONY: test-modules
test-modules: $(BUILD)/check-modules $(if $(wildcard $(BUILD)/captures/*.grc),,captures)
	@$< $(BUILD)/captures/*.grc

$(BUILD)/check-modules: $(addprefix $(BUILD)/obj/,tests/gpu/modules/main.o tests/support/random_shader.o src/gpu/msl.o) \
		$(LIBRARY)
	$(LINK) $^ $(LIBS) $(SPIRV_CROSS_LIBS) -lSPIRV-Tools -lstdc++ -o $@
