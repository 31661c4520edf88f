/*
 * Mending git's paths after a move.  The two gitfiles in etc/ say where the
 * worktree and its repository were, so they are rewritten last.  A sandbox can
 * write many of these files and their folders: no link is followed.
 */

#include <sys/file.h>
#include <sys/stat.h>

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "lib/fd.h"
#include "lib/file.h"
#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyon-sandboxd/git/config.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/life/relink.h"
#include "toyon-sandboxd/jobs/job.h"

#define GITFILE "gitdir: "
#define DRAFT ".toyon-relink"

struct move {
	const char *folder; /* worktrees/ID */
	struct strv pairs;  /* an old start of paths, and then the new */
	const char *failure;
};

/* As it stands between the quotes of a config file. */
static char *
quoted(const char *path)
{
	struct buf text = { 0 };
	const char *start;

	config_add(&text, "a.b", path);
	start = strchr(buf_str(&text), '"') + 1;
	return xstrndup(start, (size_t)(strrchr(start, '"') - start));
}

static void
note_move(struct move *m, const char *gitfile, const char *ending,
    const char *now)
{
	const char *text = disk_read(xasprintf("%s/%s", m->folder, gitfile));
	const char *old, *fresh = xasprintf("%s/", now);

	if (!text_starts(text, GITFILE "/") || !text_ends(text, ending))
		return;
	text += strlen(GITFILE);
	old = xstrndup(text, strlen(text) - strlen(ending) + 1);
	if (strcmp(old, fresh) != 0)
		strv_extend(&m->pairs,
		    ARGV(old, fresh, quoted(old), quoted(fresh)));
}

/* What is new already stays, as an old path may be a part of its new one. */
static struct buf
translate(const struct move *m, const char *text)
{
	struct buf out = { 0 };

	while (*text != '\0') {
		const char *fresh = NULL;
		size_t longest = 0;

		for (size_t i = 0; i < m->pairs.n; i++)
			if (text_starts(text, m->pairs.v[i]) &&
			    strlen(m->pairs.v[i]) > longest) {
				longest = strlen(m->pairs.v[i]);
				fresh = m->pairs.v[i | 1];
			}
		if (fresh != NULL)
			buf_adds(&out, fresh);
		else
			buf_add(&out, text++, 1);
		text += longest;
	}
	return out;
}

static bool
replace(int folder, const char *name, const struct buf *text)
{
	bool done;
	int fd;

	unlinkat(folder, DRAFT, 0);
	fd = openat(folder, DRAFT, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC,
	    0644);
	done = fd != -1 && file_write_fd(fd, text->data, text->len) == 0 &&
	    fsync(fd) == 0 && renameat(folder, DRAFT, folder, name) == 0;
	fd_close(&fd);
	return done;
}

/* What is absent, or no plain file, has no path of ours in it. */
static void
rewrite(struct move *m, const char *top, const char *path)
{
	int folder = disk_open_parent(top, path, false), fd = -1;
	struct buf old = { 0 }, fresh;
	struct stat st;

	if (folder != -1 && m->failure == NULL)
		fd = openat(folder, path_name(path),
		    O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
	if (fd != -1 && fstat(fd, &st) == 0 && S_ISREG(st.st_mode) &&
	    file_read_fd(fd, &old, MB) == 0) {
		fresh = translate(m, buf_str(&old));
		if (strcmp(buf_str(&old), buf_str(&fresh)) != 0 &&
		    !replace(folder, path_name(path), &fresh))
			m->failure = xasprintf("cannot write %s/%s: %s", top,
			    path, strerror(errno));
	}
	fd_close(&fd);
	fd_close(&folder);
}

/* Both are as the record of submodules has them. */
static void
rewrite_repository(struct move *m, const char *path, const char *place)
{
	rewrite(m, m->folder, xasprintf("git%s/config", place));
	rewrite(m, m->folder,
	    xasprintf("git%s/objects/info/alternates", place));
	rewrite(m, m->folder, xasprintf("files%s/.git", path));
	rewrite(m, m->folder, xasprintf("kept%s/.git", path));
}

static void
rewrite_all(struct move *m, const struct spec *spec, const char *outer)
{
	const char *project = xasprintf("%s/project", m->folder);
	struct strv modules = { 0 };

	rewrite_repository(m, "", "");
	strv_split(&modules, disk_read(xasprintf("%s/modules", m->folder)),
	    "\n");
	for (size_t i = 0; i + 1 < modules.n; i += 2)
		rewrite_repository(m, modules.v[i], modules.v[i + 1]);

	rewrite(m, spec->gitdir, xasprintf("%s/gitdir", outer));
	rewrite(m, spec->gitdir, xasprintf("%s/config.worktree", outer));
	rewrite(m, m->folder, "etc/gitconfig");
	rewrite(m, m->folder, "etc/gitconfig.project");
	if (m->failure == NULL && *disk_read(project) != '\0' &&
	    file_replace(project, spec->root, strlen(spec->root), 0644) == -1)
		m->failure = xasprintf("cannot write %s: %s", project,
		    strerror(errno));

	rewrite(m, m->folder, "etc/gitfile.outer");
	rewrite(m, m->folder, "etc/gitfile");
}

const char *
relink(const struct spec *spec)
{
	struct move m = { home_path("worktrees/%s", spec->id) };
	const char *outer = xasprintf("worktrees/toyon-%s", spec->id);
	int lock;

	note_move(&m, "etc/gitfile", "/git\n", m.folder);
	note_move(&m, "etc/gitfile.outer", xasprintf("/%s\n", outer),
	    spec->gitdir);
	if (m.pairs.n == 0)
		return NULL;

	/* Not the worktree's lock, whose holder may be waiting for us. */
	lock = open(m.folder, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (lock == -1 || flock(lock, LOCK_EX) == -1)
		return xasprintf("cannot lock %s: %s", m.folder,
		    strerror(errno));
	rewrite_all(&m, spec, outer);
	close(lock);
	return m.failure;
}

/* Every job on a worktree begins with that, and this one does no more. */
void
job_relink(const struct spec *spec, const struct strv *args)
{
}
