# `make test-environment` checks that docs/environment.md has a row for every variable that the source reads.

.PHONY: test-environment
test: test-environment

test-environment:
	@names=$$(grep -rhoE '("|\$$\{?)GOLDRAST_[A-Z0-9_]*[A-Z0-9]|getenv\("[A-Z0-9_]+' src examples tests bench fuzz mk | \
		sed 's/.*["$${]//' | sort -u); [ -n "$$names" ] || exit 2; status=0; \
	for name in $$names; do \
		cut -d '|' -f 2 -s docs/environment.md | grep -qF "\`$$name\`" || \
			{ echo "docs/environment.md has no row for $$name" >&2; status=1; }; \
	done; exit $$status

# `make test-diagnostics` checks the Direct3D goldens with every diagnostic on. Sanitizers get only the small pictures.
.PHONY: test-diagnostics
test: test-diagnostics

test-diagnostics: $(addprefix $(BUILD)/examples/,gallery imgui_demo $(if $(SANITIZE),,d3d9_scene)) $(BUILD)/goldrast
	@sh mk/diagnostics.sh $(BUILD) $(filter $(BUILD)/examples/%,$^)
