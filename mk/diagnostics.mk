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
