# `make check-decoders` compares the decoders of compressed blocks with Mesa's and astcenc's.

PEER_OBJECTS := $(addprefix $(BUILD)/obj/,tests/texture/peers/main.o tests/texture/peers/mesa.o \
	tests/texture/peers/astcenc.o bench/opengl.o bench/support.o)

.PHONY: check-decoders
check-decoders: $(BUILD)/check-decoders
	$<

$(BUILD)/obj/tests/texture/peers/%.o: tests/texture/peers/%.cpp
	@mkdir -p $(@D)
	$(CXX) -std=c++17 -DASTCENC_DYNAMIC_LIBRARY $(INCLUDES) $(CPPFLAGS) $(CXXFLAGS) $(WARNINGS) -MMD -MP -c $< -o $@

$(BUILD)/check-decoders: $(PEER_OBJECTS) $(LIBRARY)
	$(LINK) $^ $(LIBS) -lastcenc -lstdc++ -ldl -o $@
