# Building for macOS on Linux, with zig, as a check.  Nothing that it makes can
# be run.  The libraries are only lists of names, so what fails to link is a
# function that one back end has and the other lacks.

ZIG	?= $O/conda-zig/bin/zig
CROSS	= $O/darwin
MACOS	= aarch64-macos.13.0

# The linters count as one test, which is skipped.
unless_zig = if ! command -v $(ZIG) >/dev/null; then \
	echo "There is no zig, so $(1). Install micromamba, or name one in ZIG."; \
	echo "0 passed, 0 failed, 1 skipped"; exit; fi

$(CROSS)/brew: regress/darwin/prefix.sh GNUmakefile \
    $(wildcard regress/darwin/*.h)
	@$< $@ $(filter-out $(LINUX_LIBS) -lnftables,$(sort $(LIBS) $(MORE_LIBS))) \
	    -lplist-2.0

lint-darwin: $(CROSS)/brew $(UI_LOCK)
	@$(call unless_zig,nothing was built for macOS); \
	ZIG_GLOBAL_CACHE_DIR=$(abspath $(CROSS))/cache \
	ZIG_LOCAL_CACHE_DIR=$(abspath $(CROSS))/cache \
	$(MAKE) SYSTEM=darwin O=$(CROSS) BREW=$(CROSS)/brew CI=1 \
	    CC="$(ZIG) cc -target $(MACOS)" AR="$(ZIG) ar" \
	    CFLAGS="-O0 -g0 -fno-sanitize=undefined" CPPFLAGS= LDFLAGS= \
	    all cross-rest >$(CROSS)/log

# What macOS has no use for, but is meant to be portable.
cross-rest: $(patsubst %.c,$O/%.o,$(filter-out %_linux.c,\
    $(wildcard toyond/egress/*.c)))

lint-c-darwin: $(CROSS)/brew
	@$(call unless_zig,clang-tidy did not read the files for macOS); \
	zig_lib=$$($(ZIG) env | sed -n 's/.*lib_dir[" ]*[=:] "\(.*\)".*/\1/p'); \
	for file in $(filter %_darwin.c,$(C_FILES)); do echo $$file; done | \
	    xargs -r -P 2 -I FILE clang-tidy --quiet FILE -- \
	    -fno-caret-diagnostics --target=arm64-apple-macos13 -nostdlibinc \
	    -isystem "$$zig_lib/libc/include/any-macos-any" \
	    -isystem $(CROSS)/brew/include $(COMMON_DEFS) $(DARWIN_DEFS)

.PHONY: cross-rest lint-darwin lint-c-darwin
