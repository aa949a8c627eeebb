# `make build/scene-hashes` prints the hashes of the random scenes. It needs no Criterion, so it cross-compiles.

SCENE_SOURCES := tests/scenes/hashes/main.c tests/support/polygon_scene.c $(wildcard tests/support/scene*.c)

$(BUILD)/scene-hashes: $(SCENE_SOURCES:%.c=$(BUILD)/obj/%.o) $(LIBRARY)
	$(LINK) $^ $(LIBS) -o $@

# Under a sanitizer, all the scenes would take many minutes.
ifneq ($(SANITIZE),)
export GOLDRAST_SCENES ?= 120
endif

# `make fast-paths` fails if the random scenes leave a function of the tuned path unrun, and lists unrun lines. It counts
# with gcov, so it needs gcc. FAST_PATH_ISA=avx512 counts those kernels instead. Generated code stands in for many
# kernels, so the scenes run with it and without; with AVX2, where it takes every kind of run, its generator is counted.
FAST_PATH_ISA ?= $(if $(filter avx2,$(ISAS)),avx2,$(firstword $(ISAS)))
FAST_PATH_SCENES ?= 2000
COUNTED := $(BUILD)/counted-$(FAST_PATH_ISA)
GENERATOR_SOURCES := $(if $(filter avx2,$(FAST_PATH_ISA)),$(wildcard src/shader/native*.c) src/shader/routine.c src/shader/x86.c)

.PHONY: fast-paths
fast-paths:
	@$(MAKE) --no-print-directory BUILD=$(COUNTED) CFLAGS='-O1 -g0 --coverage' ISAS=$(FAST_PATH_ISA) VULKAN=0 \
		SPIRV_CROSS=0 $(COUNTED)/scene-hashes
	find $(COUNTED) -name '*.gcda' -delete
	export GOLDRAST_ISA=$(FAST_PATH_ISA) GOLDRAST_THREADS=1 && \
		GOLDRAST_CODEGEN=0 $(COUNTED)/scene-hashes 0 $(FAST_PATH_SCENES) >$(COUNTED)/without-codegen && \
		GOLDRAST_CODEGEN=1 $(COUNTED)/scene-hashes 0 $(FAST_PATH_SCENES) >$(COUNTED)/with-codegen && \
		$(COUNTED)/scene-hashes --polygons 0 48 >/dev/null
	cmp $(COUNTED)/without-codegen $(COUNTED)/with-codegen
	python3 tests/scenes/reach.py $(foreach folder,raster shader texture,$(COUNTED)/obj/src/$(folder)/*_simd.*.gcno) \
		$(GENERATOR_SOURCES:%.c=$(COUNTED)/obj/%.gcno)
