# `make build/scene-hashes` prints the hashes of the random scenes. It needs no Criterion, so it cross-compiles.

SCENE_SOURCES := tests/scenes/hashes/main.c $(wildcard tests/support/scene*.c)

$(BUILD)/scene-hashes: $(SCENE_SOURCES:%.c=$(BUILD)/obj/%.o) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

# Under a sanitizer, all the scenes would take many minutes.
ifneq ($(SANITIZE),)
export GOLDRAST_SCENES ?= 120
endif
