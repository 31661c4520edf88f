# The fuzzers, which are one program.  Included by GNUmakefile.

# The short runs take less time than the compiler would to make them quicker.
FUZZ_BUILD = $(MAKE) O=$O/fuzz FUZZING=1 CC=clang HARDEN=-fPIE \
	  CFLAGS='-O0 -gline-tables-only $(FUZZ_CHECKS)' $O/fuzz/fuzz
FUZZ_CHECKS = -fsanitize=address,undefined -fno-sanitize-recover=all \
	  -fsanitize-coverage=inline-8bit-counters,pc-table

fuzz:
	@regress/setup.sh test fuzz
	+@$(FUZZ_BUILD)
	@node regress/fuzz/run.mjs --seconds $(or $(SECONDS),60) $(TARGETS)

fuzz-short:
	@regress/setup.sh test
	+@$(FUZZ_BUILD)
	@node regress/fuzz/run.mjs $(TARGETS)

ifdef FUZZING
FUZZ_WRAPPED = arc4random_buf arc4random_uniform command_finish command_run \
	  command_start confine_files confine_pledge job_door loop_after \
	  loop_run spawn spawn_end spawn_end_within store_now

$O/fuzz: $(call objs,regress/fuzz toyon-policyd/plist) $O/libproduct.a
	$(call link,-fsanitize=fuzzer $(FUZZ_WRAPPED:%=-Wl,--wrap=%) \
	    $(MORE_LIBS) -lplist-2.0)
endif

# The names of enum msg_type, in its order.
$O/msg_types.inc: lib/ipc/proto.h
	$(call step,name) sed -n 's/^.MSG_\([A-Z0-9_]*\).*/"\1",/p' $< >$@

$O/regress/fuzz/peers.o lint-c: $O/msg_types.inc

.PHONY: fuzz fuzz-short
