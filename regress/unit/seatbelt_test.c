/* The profiles for macOS, made from the boundary of a real worktree. */

#include <sys/stat.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <unistd.h>

#include <cmocka.h>

#include "lib/file.h"
#include "lib/terms/fitting.h"
#include "lib/terms/home.h"
#include "regress/unit/seatbelt.h"
#include "toyon-sandboxd/walls/bypath.h"
#include "toyon-sandboxd/walls/look.h"
#include "toyon-sandboxd/walls/prepare.h"
#include "toyon-sandboxd/walls/sbpl.h"

/* Every path in these tests has this in it. */
#define AWKWARD "a\"))(allow default)(\\\n;@ \303\251"

#define READ "file-read-data"
#define STAT "file-read-metadata"
#define WRITE "file-write-data"
#define CREATE "file-write-create"
#define MOVE "file-write-unlink"
#define LINK "file-link"
#define CONNECT "network-outbound"

#define TOYON "~/.toyon/"
#define OWN TOYON "worktrees/w1/"
#define TREE OWN "files/"

/* One that starts with ~ is in the home. */
struct expectation {
	bool allowed;
	const char *action;
	const char *object;
};

static char *home;
static struct spec spec = { "w1", "p1", .branch = "toyon/w1", .base = "main",
	.agent = "a1" };

static char *
at(const char *name)
{
	return *name == '~' ? xasprintf("%s%s", home, name + 1) : xstrdup(name);
}

static void
put(const char *name, const char *text)
{
	assert_int_equal(file_mkdirs(path_parent(at(name))), 0);
	assert_int_equal(file_replace(at(name), text, strlen(text), 0600), 0);
}

static int
make_worktree(void **state)
{
	char top[] = "/tmp/seatbelt-XXXXXX";

	home = xasprintf("%s/" AWKWARD, mkdtemp(top));
	setenv("HOME", home, 1);
	setenv("TOYON_HOME", at("~/.toyon"), 1);
	setenv("PATH", "/usr/bin:/bin", 1);
	spec.root = at("~/repo");
	spec.gitdir = at("~/repo/.git");

	for (const char *const *file = ARGV(TOYON "token", TOYON "agents.json",
		 TOYON "state/rules", TOYON "worktrees/w2/files/a",
		 OWN "etc/gitfile", OWN "etc/gitfile.outer", TREE "src/a.c",
		 TREE ".opencode/plugin/p.js", "~/repo/.git/objects/ab/cd",
		 "~/repo/.git/config", "~/repo/a", "~/.ssh/id", "~/docs/a",
		 "~/out/a", "~/run/db.sock", "~/.claude/CLAUDE.md");
	     *file != NULL; file++)
		put(*file, "x\n");
	put(TREE "opencode.json", "{\"plugin\": []}");

	strv_add(&spec.read, at("~/docs"));
	strv_add(&spec.write, at("~/out"));
	strv_add(&spec.sockets, at("~/run/db.sock"));
	for (const struct fitting *f =
		 (const struct fitting[]){ { FIT_FILE, "settings.json", "{}" },
		     { FIT_FOLDER, "~/.claude", "" },
		     { FIT_USERS, "CLAUDE.md", "~/.claude/CLAUDE.md" },
		     { FIT_FILE, "~/.config/a1/ask.js", "ask" },
		     { FIT_UNLISTED, "./.opencode/plugin", "" },
		     { FIT_BLANK, "./opencode.json", "plugin" }, { 0 } };
	     f->path != NULL; f++)
		fitting_add(&spec.fittings, *f);
	return 0;
}

static struct boundary *
table_for(const struct spec *s, enum sandbox_kind kind)
{
	prepare(s, kind);
	return boundary_new(s, kind);
}

static struct profile
profile_of(const struct boundary *b)
{
	return sbpl_profile(bypath_table(b, at(OWN "home")), home_dir(), 4141,
	    "toyon.mark");
}

#define EXPECT(profile, ...) \
	expect(profile, (const struct expectation[]){ __VA_ARGS__, { 0 } })

static void
expect(struct profile p, const struct expectation *e)
{
	for (; e->action != NULL; e++)
		if (allows(&p, e->action, at(e->object)) != e->allowed)
			fail_msg("%s %s should be %s", e->action, e->object,
			    e->allowed ? "allowed" : "refused");
}

static struct profile
agents(void)
{
	return profile_of(table_for(&spec, SANDBOX_AGENT));
}

static void
paths_stay_data(void **state)
{
	struct profile p = agents();

	for (const char *c = buf_str(&p.text); *c != '\0'; c++)
		assert_true(*c == '\n' || (*c >= ' ' && *c <= '~'));
	assert_null(strstr(buf_str(&p.text), "allow default"));
	assert_null(strstr(buf_str(&p.text), "seatbelt-"));
	assert_null(strchr(buf_str(&p.text), '\\'));
	assert_true(strv_has(&p.parameters, at(OWN "files")));
}

static void
five_places_are_writable(void **state)
{
	EXPECT(agents(), { true, CREATE, TREE "src/b.c" },
	    { true, WRITE, OWN "git/index" }, { true, CREATE, OWN "tmp/a" },
	    { true, CREATE, TOYON "caches/p1/npm" },
	    { true, CREATE, OWN "agent/a" }, { true, CREATE, "~/out/b" },
	    { true, READ, "/usr/bin/env" }, { false, WRITE, "/usr/bin/env" },
	    { true, READ, "~/docs/a" }, { false, WRITE, "~/docs/a" },
	    { false, CREATE, "/tmp/a" }, { false, CREATE, "~/.zshrc" },
	    { false, CREATE, OWN "a" }, { false, WRITE, OWN "etc/gitconfig" },
	    { false, WRITE, OWN "agent/settings.json" });
}

static void
the_home_and_toyons_own_are_hidden(void **state)
{
	struct spec wide = spec;

	EXPECT(agents(), { true, STAT, "~" }, { false, READ, "~" },
	    { false, READ, "~/.ssh/id" }, { false, STAT, "~/.ssh" },
	    { false, READ, "~/Library/Keychains/login.keychain-db" },
	    { false, READ, "~/repo/a" }, { false, READ, "~/.toyon" });

	wide.write = (struct strv){ 0 };
	strv_add(&wide.write, home);
	EXPECT(profile_of(table_for(&wide, SANDBOX_AGENT)),
	    { true, WRITE, "~/.ssh/id" }, { true, WRITE, TREE "src/a.c" },
	    { false, READ, TOYON "token" }, { false, WRITE, TOYON "token" },
	    { false, LINK, TOYON "token" },
	    { false, READ, TOYON "agents.json" },
	    { false, READ, TOYON "state/rules" },
	    { false, CONNECT, TOYON "control" },
	    { false, READ, TOYON "worktrees/w2/files/a" },
	    { false, MOVE, "~/.toyon" }, { false, MOVE, "~/repo" },
	    { false, MOVE, "~" });
	EXPECT(profile_of(table_for(&spec, SANDBOX_WORK)),
	    { true, WRITE, TREE "src/a.c" }, { false, READ, OWN "agent/a" },
	    { false, READ, TOYON "logins/a1/auth.json" });
}

/*
 * Here "~/z" stands for a spelling that the disk takes for the other folders.
 */
static void
toyons_folder_and_the_shared_git_overrule_every_rule(void **state)
{
	struct boundary *b = table_for(&spec, SANDBOX_WORK);
	struct profile p;

	table_add(b, (struct row){ at("~/z"), ROW_MACHINE, ACCESS_WRITE });
	p = profile_of(b);
	for (size_t i = 1; i < p.parameters.n; i += 2)
		if (strcmp(p.parameters.v[i], at("~/z")) == 0)
			p.parameters.v[i] = home;
	EXPECT(p, { true, READ, "~/.ssh/id" }, { false, READ, TOYON "token" },
	    { false, WRITE, "~/repo/.git/config" });
}

static void
the_shared_git_only_lends_its_objects(void **state)
{
	EXPECT(agents(), { true, READ, "~/repo/.git/objects/ab/cd" },
	    { false, WRITE, "~/repo/.git/objects/ab/cd" },
	    { false, MOVE, "~/repo/.git/objects/ab/cd" },
	    { false, READ, "~/repo/.git/config" },
	    { false, WRITE, "~/repo/.git/config" },
	    { false, CREATE, "~/repo/.git/hooks/post-commit" },
	    { false, CREATE, "~/repo/.git/refs/heads/main" },
	    { false, CREATE, "~/repo/.git/packed-refs" },
	    { false, STAT, TREE ".git" }, { false, MOVE, TREE ".git" },
	    { true, STAT, OWN ".git" }, { false, MOVE, OWN ".git" },
	    { true, READ, OWN "etc/gitfile" });
	assert_non_null(strstr(buf_str((struct buf[]){ agents().text }),
	    ")) (with errno ENOENT))"));
}

static void
protected_names_are_closed_even_if_absent(void **state)
{
	EXPECT(agents(), { true, READ, TREE ".mcp.json" },
	    { false, WRITE, TREE ".mcp.json" },
	    { false, LINK, TREE ".mcp.json" },
	    { false, CREATE, TREE ".mcp.json" },
	    { false, CREATE, TREE ".claude/settings.local.json" },
	    { false, CREATE, TREE ".codex/rules/a" },
	    { true, CREATE, TREE ".claude/skills/a/run.sh" },
	    { true, LINK, TREE "src/a.c" }, { true, CREATE, TREE ".mcp.json5" },
	    { true, CREATE, TREE "pkg/.mcp.json" });
}

static void
nothing_above_a_protected_name_can_be_renamed(void **state)
{
	EXPECT(agents(), { true, MOVE, TREE "src" },
	    { true, MOVE, TREE ".claude/skills/a" },
	    { false, MOVE, TREE ".claude/skills" },
	    { false, MOVE, TREE ".claude" }, { false, MOVE, OWN "files" },
	    { false, MOVE, OWN "agent" }, { false, MOVE, OWN "home" },
	    { false, MOVE, OWN "home/.claude" });
}

static void
other_cases_of_a_protected_name_are_closed(void **state)
{
	EXPECT(agents(), { false, CREATE, TREE ".MCP.json" },
	    { false, CREATE, TREE ".mcp.j\305\277on" },
	    { false, CREATE, TREE ".Claude/settings.json" },
	    { false, CREATE, TREE ".GIT" },
	    { false, CREATE, OWN "agent/Settings.JSON" },
	    { true, CREATE, TREE ".GITIGNORE" },
	    { true, CREATE, TREE "xmcp.json" },
	    { true, CREATE, TREE "pkg/.MCP.json" });
}

static void
a_repositorys_plugins_cannot_be_loaded(void **state)
{
	EXPECT(agents(), { false, READ, TREE "opencode.json" },
	    { false, WRITE, TREE "opencode.json" },
	    { false, READ, TREE ".opencode/plugin" },
	    { true, READ, TREE ".opencode/plugin/p.js" });
}

static void
plan_mode_is_read_only(void **state)
{
	struct spec planning = spec;

	planning.planning = true;
	EXPECT(profile_of(table_for(&planning, SANDBOX_AGENT)),
	    { true, READ, TREE "src/a.c" }, { false, WRITE, TREE "src/a.c" },
	    { false, LINK, TREE "src/a.c" },
	    { false, CREATE, TREE ".claude/skills/a" },
	    { false, WRITE, OWN "git/index" }, { false, CREATE, "~/out/b" },
	    { true, CREATE, OWN "agent/a" }, { true, CREATE, OWN "tmp/a" });
}

static void
only_its_own_sockets_and_the_allowed_answer(void **state)
{
	EXPECT(agents(), { true, CONNECT, TREE "a.sock" },
	    { true, "network-bind", OWN "tmp/a.sock" },
	    { true, CONNECT, "~/run/db.sock" }, { true, CONNECT, "*:3000" },
	    { false, "network-bind", "~/run/db.sock" },
	    { false, CONNECT, "~/docs/a.sock" },
	    { false, CONNECT, "~/.docker/run/docker.sock" },
	    { false, CONNECT, "/private/tmp/com.apple.launchd.a/Listeners" },
	    { false, CONNECT, TOYON "control" });
}

static void
any_port_can_be_served_but_toyons(void **state)
{
	EXPECT(agents(), { true, "network-bind", "*:3000" },
	    { false, "network-bind", "*:4141" },
	    { false, "network-bind", "*:80" });
}

static void
the_keychain_and_other_processes_are_out_of_reach(void **state)
{
	EXPECT(agents(),
	    { true, "mach-lookup", "com.apple.system.opendirectoryd.libinfo" },
	    { true, "mach-lookup", "toyon.mark" },
	    { false, "mach-lookup", "toyon.mark.not" },
	    { false, "mach-lookup", "com.apple.SecurityServer" },
	    { false, "mach-lookup", "com.apple.securityd.xpc" },
	    { false, "mach-lookup", "com.apple.pasteboard.1" },
	    { false, "mach-lookup", "com.apple.coreservices.launchservicesd" },
	    { false, "lsopen", "" }, { false, "appleevent-send", "" },
	    { true, "signal", "same-sandbox" }, { false, "signal", "others" },
	    { false, "process-info-pidinfo", "others" },
	    { true, "sysctl-read", "hw.ncpu" },
	    { false, "sysctl-read", "kern.procargs2" },
	    { false, READ, "/dev/ttys000" });
}

static void
the_stand_in_home_is_made_afresh(void **state)
{
	const struct boundary *b = table_for(&spec, SANDBOX_AGENT);
	const struct boundary *flat = bypath_table(b, at(OWN "home"));
	struct buf text = { 0 };

	put(OWN "home/.left-behind", "x");
	bypath_furnish(b, at(OWN "home"));
	assert_int_equal(look_type(at(OWN "home/.left-behind")), 0);
	assert_int_equal(file_read(at(OWN "home/.config/a1/ask.js"), &text, KB),
	    0);
	assert_string_equal(buf_str(&text), "ask");
	assert_string_equal(look_link(at(OWN "home/.claude/CLAUDE.md")),
	    at("~/.claude/CLAUDE.md"));
	assert_string_equal(look_link(at(OWN "home/.cargo/registry")),
	    at(TOYON "caches/p1/cargo-registry"));
	assert_string_equal(look_link(at(OWN ".git")), at(OWN "etc/gitfile"));

	assert_string_equal(strv_getenv(&flat->env, "HOME"), at(OWN "home"));
	assert_string_equal(strv_getenv(&flat->env, "TMPDIR"), at(OWN "tmp"));
	assert_string_equal(strv_getenv(&flat->env, "XDG_CACHE_HOME"),
	    at(OWN "home/.cache"));
	EXPECT(profile_of(b), { true, CREATE, OWN "home/.zsh_history" },
	    { false, CREATE, OWN "home/.claude/settings.json" },
	    { true, READ, "~/.claude/CLAUDE.md" },
	    { false, READ, "~/.claude/.credentials.json" });
}

static void
the_check_before_a_landing_runs_in_its_own_checkout(void **state)
{
	const struct boundary *b = table_for(&spec, SANDBOX_TRIAL);

	assert_string_equal(bypath_table(b, at(OWN "home"))->folder,
	    at(OWN "trial/files"));
	EXPECT(profile_of(b), { true, WRITE, OWN "trial/files/a" },
	    { false, READ, TREE "src/a.c" });
}

static void
the_daemons_processes_keep_what_they_promise(void **state)
{
	struct strv unveiled = { 0 };

	strv_extend(&unveiled, ARGV(at(TOYON "state"), "rwc", "/usr", "rx"));
	EXPECT(profile_for_promises("stdio rpath wpath accept", &unveiled),
	    { true, CREATE, TOYON "state/a" }, { true, READ, "/usr/bin/env" },
	    { false, WRITE, "/usr/bin/env" }, { false, READ, TOYON "token" },
	    { true, "network-inbound", "*:3000" }, { false, CONNECT, "*:3000" },
	    { false, "network-bind", "*:3000" }, { false, "process-fork", "" },
	    { false, "process-exec", "/usr/bin/env" },
	    { false, "signal", "others" },
	    { false, "mach-lookup", "com.apple.SecurityServer" });
	EXPECT(profile_for_promises("stdio", &unveiled),
	    { false, READ, TOYON "state/a" },
	    { false, "network-inbound", "*:3000" });
	EXPECT(profile_for_promises("stdio listen inet", &unveiled),
	    { true, CONNECT, "*:3000" }, { false, CONNECT, TOYON "control" });
	EXPECT(profile_for_promises(NULL, &unveiled),
	    { true, "process-exec", "/usr/bin/env" },
	    { true, CREATE, TOYON "state/a" }, { false, CREATE, "~/a" },
	    { false, READ, "~/.ssh/id" });
}

int
main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(paths_stay_data),
		cmocka_unit_test(five_places_are_writable),
		cmocka_unit_test(the_home_and_toyons_own_are_hidden),
		cmocka_unit_test(
		    toyons_folder_and_the_shared_git_overrule_every_rule),
		cmocka_unit_test(the_shared_git_only_lends_its_objects),
		cmocka_unit_test(protected_names_are_closed_even_if_absent),
		cmocka_unit_test(nothing_above_a_protected_name_can_be_renamed),
		cmocka_unit_test(other_cases_of_a_protected_name_are_closed),
		cmocka_unit_test(a_repositorys_plugins_cannot_be_loaded),
		cmocka_unit_test(plan_mode_is_read_only),
		cmocka_unit_test(any_port_can_be_served_but_toyons),
		cmocka_unit_test(only_its_own_sockets_and_the_allowed_answer),
		cmocka_unit_test(
		    the_keychain_and_other_processes_are_out_of_reach),
		cmocka_unit_test(the_stand_in_home_is_made_afresh),
		cmocka_unit_test(
		    the_check_before_a_landing_runs_in_its_own_checkout),
		cmocka_unit_test(the_daemons_processes_keep_what_they_promise),
	};

	return cmocka_run_group_tests(tests, make_worktree, NULL);
}
