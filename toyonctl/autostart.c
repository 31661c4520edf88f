/* Installing and removing the service that starts the daemon at login. */

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/log.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "toyonctl/autostart.h"
#include "toyonctl/daemon.h"
#include "toyonctl/manager.h"
#include "toyonctl/unit.h"

/* What a service manager would not give the daemon.  No key is among them. */
static const char *const carried[] = { "TOYON_PORT", "TOYON_PREFETCH",
	"TOYON_SANDBOX_MEMORY", "TOYON_SANDBOX_TASKS", "TOYON_UPDATES", "LANG",
	"SHELL", "XDG_CONFIG_HOME", "XDG_DATA_HOME", "ASDF_DATA_DIR", "FNM_DIR",
	"MISE_DATA_DIR", "NVM_DIR", "VOLTA_HOME", "NODE_EXTRA_CA_CERTS",
	"SSL_CERT_FILE", "HTTPS_PROXY", "HTTP_PROXY", "NO_PROXY", "http_proxy",
	"https_proxy", "no_proxy" };

/*
 * A version manager puts one version's folder in PATH.  Written down, it would
 * outlast the user's next choice, which the daemon can look up for itself.
 */
static bool
is_one_version(const char *folder)
{
	return text_has_any(folder,
	    ARGV("/versions/node/", "/mise/installs/", "/.asdf/installs/",
		"/fnm_multishells/"));
}

static void
add_path(struct strv *env, const char *path)
{
	struct strv all = { 0 }, lasting = { 0 };
	char *joined;

	strv_split(&all, path, ":");
	STRV_FOREACH(folder, &all)
		if (*folder == '/' && !is_one_version(folder))
			strv_add_once(&lasting, folder);
	joined = strv_join(&lasting, ":");
	if (lasting.n > 0)
		strv_setenv(env, "PATH", joined);
	free(joined);
	strv_free(&lasting);
	strv_free(&all);
}

static void
require_plain(const char *text)
{
	char *visible = text_visible(text, strlen(text), false);

	if (strcmp(visible, text) != 0)
		fatalx("a service cannot be given control characters, as in "
		       "%.*s; change that first",
		    (int)strcspn(visible, "="), visible);
	free(visible);
}

static char *
describe(void)
{
	char *home = unit_home(), *text;
	struct strv env = { 0 };

	strv_extend(&env, ARGV(home, "TOYON_SERVICE=1"));
	if (getenv("PATH") != NULL)
		add_path(&env, getenv("PATH"));
	for (size_t i = 0; i < nitems(carried); i++)
		if (getenv(carried[i]) != NULL)
			strv_setenv(&env, carried[i], getenv(carried[i]));

	require_plain(home_prefix());
	STRV_FOREACH(entry, &env)
		require_plain(entry);
	text = manager_describe(&env);
	strv_free(&env);
	free(home);
	return text;
}

static void
write_file(const char *file)
{
	char *folder = path_parent(file), *text;

	if (file_mkdirs(home_dir()) == -1)
		fatal("cannot use %s as TOYON_HOME", home_dir());
	text = describe();

	/* A proxy's address may hold a password. */
	if (file_mkdirs(folder) == -1 ||
	    file_replace(file, text, strlen(text), 0600) == -1)
		fatal("cannot write %s", file);
	free(text);
	free(folder);
}

char *
autostart_install(void)
{
	enum manager had = manager_find();
	char *file = manager_file(), *why;

	if (had == MANAGER_NONE && access(file, F_OK) == 0)
		fatalx("%s is for another TOYON_HOME; run toyonctl service "
		       "remove with that one first",
		    file);

	/* A daemon that runs is left alone until the manager has agreed. */
	write_file(file);
	if ((why = manager_enable()) != NULL) {
		if (had == MANAGER_NONE)
			manager_disable();
		fatalx("cannot install the service: %s\nToyon works without "
		       "one: any command starts it",
		    why);
	}
	daemon_stop();
	return file;
}

bool
autostart_remove(void)
{
	if (manager_find() != MANAGER_USER)
		return false;
	daemon_stop();
	manager_disable();
	if (manager_find() == MANAGER_USER)
		fatalx("cannot remove %s; remove it yourself", manager_file());
	return true;
}
