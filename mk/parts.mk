# What `make` cannot do without, and what it leaves out. The Makefile reads this before it lists its sources.
# Direct3D 9, with DirectDraw and the guest bridge, needs mingw-w64's headers; D3D9=0 turns it off.

REQUIRED_HEADERS := stdlib.h png.h zlib.h xxhash.h stb/stb_image_write.h
MISSING_HEADERS = $(strip $(foreach header,$(REQUIRED_HEADERS),$(if $(filter 0,$(call has_header,c,$(header))),<$(header)>)))

.PHONY: required-parts
required-parts:
	@$(if $(MACHINE),:,$(error the C compiler '$(CC)' does not run: run 'make deps-core', or set CC))
	@$(if $(MISSING_HEADERS),$(error $(CC) cannot find $(MISSING_HEADERS): run 'make deps-core', or see docs/installing.md),:)

MINGW_INCLUDE ?= /usr/share/mingw-w64/include
D3D9 := $(or $(D3D9),$(if $(findstring mingw,$(MACHINE))$(wildcard $(MINGW_INCLUDE)/d3d9.h),1,0))
D3D9_LEFT_OUT := $(if $(filter 1,$(D3D9)),,src/d3d9/% src/ddraw/% src/guest/%)

# The libraries are made again when the choice changes, in the way of GPU_CHOICE.
D3D9_CHOICE := $(BUILD)/obj/d3d9-choice-$(D3D9)
ifeq ($(wildcard $(D3D9_CHOICE)),)
$(shell mkdir -p $(BUILD)/obj && rm -f $(BUILD)/obj/d3d9-choice-* && touch $(D3D9_CHOICE))
endif
$(D3D9_CHOICE):
	@mkdir -p $(@D) && touch $@

name_if_left_out = $(if $(filter 0,$($(1))),echo "Built without $(2).";)
NAME_PARTS_LEFT_OUT = \
	$(call name_if_left_out,D3D9,Direct3D 9 and DirectDraw: they need mingw-w64's headers in MINGW_INCLUDE=$(MINGW_INCLUDE)) \
	$(call name_if_left_out,VULKAN,the Vulkan sink: it needs <vulkan/vulkan_core.h>) \
	$(if $(DARWIN),$(call name_if_left_out,METAL,the Metal sink: it needs SPIRV-Cross and Apple's SDK)) :
