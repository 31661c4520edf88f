# make		builds Toyon in obj/
# make run	installs missing packages, builds, starts; PROJECT=dir opens it
# make test	installs missing packages, builds, runs every test
# make check	builds, and runs the unit tests and the quick linters; it works
#		inside Toyon's own walls, where the other tests cannot
# make tests	only builds the tests, for regress/run FILE
# make adapters	fetches the real agents that some of them run
# make lint	checks all code and manuals; make format mends the layout
# make lint-darwin	the part of that which builds for macOS, with zig
# make fuzz	runs each fuzzer, or TARGETS=, for SECONDS= from SEED=
# make fuzz-short	the same for a fixed number of inputs; part of make test
# make sanitize	runs the tests, or FILES=, under AddressSanitizer and UBSan
# make bench	measures Toyon against its targets; ROWS= and ROUNDS= narrow it
# make scale	checks that costs grow linearly; SIZE= scales and WORKS= narrows it
# make crash	kills Toyon's processes in ROUNDS= operations, chosen by SEED=
# make soak	uses Toyon for MINUTES=, and checks that nothing grows
# make full-disk	fails each command at up to SIZE= points, on a full disk
# make install	installs under DESTDIR and PREFIX
# make deb	builds a Debian package in obj/
# make test-install	tries both, and the container image, in clean roots

VERSION	= 0.1.0
PREFIX	?= /usr/local
MANDIR	?= $(PREFIX)/share/man
O	= obj

# What this build is called on npm.  With no name it never checks for updates.
NPM_PACKAGE =

MAKEFLAGS += --no-print-directory

CFLAGS	?= -O2 -g
WARN	= -Wall -Wextra -Wshadow -Wformat=2 -Wvla -Wstrict-prototypes \
	  -Wmissing-prototypes -Wno-unused-parameter \
	  -Wno-missing-field-initializers $(if $(CI),-Werror)
HARDEN	= -fPIE -fstack-protector-strong -U_FORTIFY_SOURCE -D_FORTIFY_SOURCE=2

pkg	= $(shell pkg-config $(1) 2>/dev/null)

# Debian 12 has no libllhttp, but its node-llhttp package has the C sources.
# They are strict only on request; later versions always are.
ifeq ($(call pkg,--modversion libllhttp),)
LLHTTP_OBJS	= $(addprefix $O/llhttp/,api.o http.o llhttp.o)
LLHTTP_FLAGS	= -isystem /usr/share/include/llhttp -DLLHTTP_STRICT_MODE=1
else
LLHTTP_LIBS	:= $(call pkg,--libs libllhttp)
endif

COMMON_DEFS = -std=c11 -DTOYON_VERSION='"$(VERSION)"' -I. -I$O $(LLHTTP_FLAGS)
DARWIN_DEFS = -D_DARWIN_C_SOURCE -include lib/system/compat.h
LINUX_LIBS = -lseccomp -lbsd

# The linker keeps only those that a program calls.
LIBS	= -levent_core -ljansson -lsodium

# Code for one system is in *_linux.c or *_darwin.c.  The two folders that build
# and serve a worktree's network are Linux's too.
SYSTEM	:= $(if $(filter Darwin,$(shell uname -s)),darwin,linux)

ifeq ($(SYSTEM),linux)
FOREIGN	= %_darwin.c
DEFS	:= $(COMMON_DEFS) -D_GNU_SOURCE $(call pkg,--cflags libbsd-overlay)
HARDEN	+= -fstack-clash-protection
LINK	= -pie -Wl,-z,relro,-z,now,-z,noexecstack,--as-needed,--gc-sections
LIBS	+= $(LINUX_LIBS)
else
FOREIGN	= %_linux.c toyon-sandboxd/net/% toyond/egress/%
BREW	:= $(shell brew --prefix 2>/dev/null)
DEFS	:= $(COMMON_DEFS) $(DARWIN_DEFS) -isystem $(BREW)/include
LINK	= -L$(BREW)/lib -Wl,-dead_strip,-dead_strip_dylibs
PLIST	= toyon-policyd/plist
PLIST_LIBS = -lplist-2.0
endif

native	= $(sort $(filter-out $(FOREIGN),$(1)) $(filter %_$(SYSTEM).c,$(1)))
objs	= $(patsubst %.c,$O/%.o,$(call native,$(wildcard $(1:=/*.c))))
BIN	= $O/bin
LIBEXEC	= $O/libexec/toyon

# A folder and those in it.
tree	= $(1) $(patsubst %/,%,$(filter %/,$(wildcard $(1)/*/)))
LIB	:= $(call tree,lib)
ENGINE	:= $(call tree,toyond/engine)
GIT_JOBS := $(call tree,toyon-sandboxd/git)

# A step prints its name and what it makes; with V=1, its whole command.
step	= @mkdir -p $(@D); $(if $V,set -x,echo '$(1) $@');
link	= $(call step,link) $(CC) $(CFLAGS) $(LINK) $(LDFLAGS) -o $@ $^ $(1) $(LIBS)
archive	= $(call step,ar) rm -f $@; $(AR) qcs $@ $^

all:

# program,FILE,FOLDERS,MORE LIBRARIES
define program
ifneq ($(call native,$(wildcard $(firstword $(2))/main.c)),)
PROGRAMS += $(1)
$(1): $(call objs,$(2)) $O/libtoyon.a
	$$(call link,$(3))
endif
FOLDERS	+= $(2)
MORE_LIBS += $(3)
endef

$(eval $(call program,$(BIN)/toyonctl,toyonctl toyonctl/cmd))
$(eval $(call program,$(BIN)/toyond,toyond))
$(eval $(call program,$(LIBEXEC)/toyon-roles,toyond/roles \
    $(addprefix toyond/,agents chat egress) $(ENGINE),-levent_extra))
$(eval $(call program,$(LIBEXEC)/toyon-front,toyond/front, \
    -lmicrohttpd -lwslay -lmd -lz $(LLHTTP_LIBS)))
$(eval $(call program,$(LIBEXEC)/toyon-policyd,toyon-policyd $(PLIST),$(PLIST_LIBS)))
$(eval $(call program,$(LIBEXEC)/toyon-sandboxd,toyon-sandboxd \
    $(addprefix toyon-sandboxd/,jobs project tools walls) $(GIT_JOBS)))
$(eval $(call program,$(LIBEXEC)/toyon-net,toyon-sandboxd/net,-lnftables))
$(eval $(call program,$(LIBEXEC)/toyon-worker,toyon-sandboxd/worker))
$(eval $(call program,$(LIBEXEC)/toyon-codex,toyond/agents/codex))
$(eval $(call program,$(LIBEXEC)/toyon-probe,toyon-sandboxd/probe))
$(eval $(call program,$(LIBEXEC)/toyon-qr,toyon-sandboxd/qr,-lqrencode))

$(LIBEXEC)/toyon-front: $(LLHTTP_OBJS)

all: $(PROGRAMS)

$O/libtoyon.a: $(call objs,$(LIB))
	$(archive)

$O/%.o: %.c
	$(call step,cc) $(CC) $(DEFS) $(CPPFLAGS) $(WARN) $(HARDEN) \
	    -ffunction-sections $(CFLAGS) -MMD -MP -c -o $@ $<

$O/llhttp/%.o: /usr/share/llhttp/%.c
	$(call step,cc) $(CC) $(LLHTTP_FLAGS) $(HARDEN) $(CFLAGS) -c -o $@ $<

# A file that a program carries inside it, as the numbers of an array.
embed = $(call step,embed) od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g' >$@

$O/%.inc: %
	$(embed)

$O/toyond/engine/machine/package.o lint-c: $O/package.inc

$O/package.inc:
	$(call step,name) echo '"$(NPM_PACKAGE)"' >$@

ifneq ($(shell cat $O/package.inc 2>/dev/null),"$(NPM_PACKAGE)")
.PHONY: $O/package.inc
endif

include toyond/ui/ui.mk

# Running.  Make asks pkg-config as it reads this file, before any set-up, so
# whatever follows the set-up is left to a second make.

run:
	@regress/setup.sh
	@$(MAKE) all
	@$(BIN)/toyonctl start
	@printf '\nTo have toyonctl at hand, type:\n\n  %s\n\n' \
	    'export PATH="$(CURDIR)/$(BIN):$$PATH"'
ifdef PROJECT
	@$(BIN)/toyonctl open "$$(printf %s "$$PROJECT" | sed "s|^~/|$$HOME/|")"
else
	@cd / && "$(CURDIR)/$(BIN)/toyonctl" open
endif

# Testing.  A unit test or a fixture is one file, and may call any product code.

UNITS	 = $(patsubst %.c,$O/%,$(wildcard regress/unit/*_test.c))
FIXTURES = $(patsubst %.c,$O/%,$(wildcard regress/fixtures/*.c))

$O/libproduct.a: $(filter-out %/main.o,$(call objs,$(LIB) $(FOLDERS))) \
    $(LLHTTP_OBJS)
	$(archive)

$(UNITS): %: %.o $O/libproduct.a
	$(call link,-lcmocka $(MORE_LIBS))

$(FIXTURES): %: %.o $O/libproduct.a
	$(call link,$(MORE_LIBS))

# Two that are linked otherwise: with macOS's property lists, and with a name.
POLICY	= $O/regress/policy

$(POLICY)/read: $(POLICY)/read.o $(call objs,toyon-policyd/plist) $O/libproduct.a
	$(call link,-lplist-2.0)

$(POLICY)/toyon-roles: $O/toyond/roles/main.o $(POLICY)/package.o $O/libproduct.a
	$(call link,-levent_extra)

tests: all $(UNITS) $(FIXTURES) $(POLICY)/read $(POLICY)/toyon-roles

adapters: all
	@node regress/lib/adapters.mjs

test:
	@regress/setup.sh test work
	@$(MAKE) tests adapters
	@$(MAKE) fuzz-short; fuzzed=$$?; regress/run && exit $$fuzzed

check: lint-format lint-js lint-ts tests
	@export TMPDIR=$$(mktemp -d); trap 'rm -rf "$$TMPDIR"' EXIT; \
	    for unit in $(UNITS); do said=$$($$unit 2>&1) || \
	    { printf '%s\n' "$$unit:" "$$said"; exit 1; }; done
	@echo '$(words $(UNITS)) files of unit tests passed.'

.PHONY: check

bench:
	@regress/setup.sh test bench
	@$(MAKE) all $(FIXTURES)
	@regress/bench/run

scale: all
	@node regress/flood/scale.mjs $(or $(SIZE),1) $(WORKS)

.PHONY: scale

include regress/fuzz/fuzz.mk
include regress/sanitize/sanitize.mk

crash soak: all $O/regress/fixtures/handyman

crash:
	@node regress/crash/run.mjs crash "$(ROUNDS)" "$(SEED)"

soak:
	@node regress/crash/run.mjs soak "$(MINUTES)"

full-disk: tests
	@V=1 STEPS=$(or $(SIZE),80) regress/run regress/store/full.test.mjs

.PHONY: crash soak full-disk

# Linting.

sources	= $(shell find . -name node_modules -prune -o -path ./$O -prune -o \
	  -path ./.git -prune -o -type f $(1) -print | sort)
C_FILES	= $(call sources,-name '*.[ch]')
SCRIPTS	= $(shell awk '/^.!\/bin\/sh/ { print FILENAME } { nextfile }' \
	  $(call sources))
MANUALS	= $(wildcard man/*.[1-8])
BIOME	= regress/node_modules/.bin/biome

lint:
	@regress/setup.sh lint
	@$(MAKE) -k lint-format lint-shell lint-man lint-js lint-ts lint-c \
	    lint-c-darwin lint-darwin

lint-format:
	@clang-format --dry-run -Werror $(C_FILES)

lint-shell:
	@shellcheck $(SCRIPTS)

# Whether a page that is referred to is installed here is no fault of ours.
lint-man:
	@! { mandoc -Tlint $(MANUALS) </dev/null 2>/dev/null; \
	    [ $$? -le 4 ] || echo 'mandoc failed'; } | \
	    grep -v 'referenced manual not found'

lint-js:
	@$(BIOME) ci --error-on-warnings --colors=off

# For one file: make lint-c C_FILES=lib/buf.c
lint-c:
	@printf '%s\n' $(call native,$(filter %.c,$(C_FILES))) | \
	    xargs -P 2 -I FILE \
	    clang-tidy --quiet FILE -- -fno-caret-diagnostics $(DEFS)

include regress/darwin/darwin.mk

format:
	@clang-format -i $(C_FILES)
	@$(BIOME) check --write

include toyond/service/package.mk

clean:
	rm -rf $O

-include $(wildcard $(addprefix $O/,$(addsuffix /*.d,$(LIB) $(FOLDERS) regress/*)))

.PHONY: adapters all run tests test bench lint lint-format lint-shell lint-man lint-js \
    lint-c format clean
