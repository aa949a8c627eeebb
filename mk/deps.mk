# `make deps` installs the packages that `demo` and `test` need, and `make deps-all` those of every other target too.

PACKAGES := gcc g++ libc6-dev libcriterion-dev libstb-dev libxxhash-dev libpng-dev zlib1g-dev mingw-w64-common libimgui-dev
PACKAGES_ALL := $(PACKAGES) clang-format clang-tidy pkg-config libegl-dev libgl-dev libegl-mesa0 libgl1-mesa-dri \
	gcc-mingw-w64-x86-64 gcc-mingw-w64-i686 libz-mingw-w64-dev wine wine64 xvfb xauth python3 time clang libclang-rt-dev \
	libunicorn-dev libastcenc-dev libvulkan-dev mesa-vulkan-drivers vulkan-validationlayers spirv-tools \
	libspirv-cross-c-shared-dev

.PHONY: deps deps-all install-packages
deps deps-all:
	@:

# Make brings its own files up to date before it starts on any goal. Installing then lets `make -j deps demo` work in
# one run. If the compiler was missing, this file is touched, so that make starts again and asks it for MACHINE.
DRY_RUN := $(findstring n,$(firstword -$(MAKEFLAGS)))
ifneq ($(if $(MAKE_RESTARTS)$(DRY_RUN),,$(filter deps deps-all,$(MAKECMDGOALS))),)
mk/deps.mk: install-packages
	@$(if $(MACHINE),:,touch $@)
endif

install-packages:
	@sh mk/deps.sh $(if $(filter deps-all,$(MAKECMDGOALS)),$(PACKAGES_ALL),$(PACKAGES))
