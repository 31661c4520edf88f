/*
 * The jobs that read, save, list and search a worktree's files.  The worker or
 * git does it in the sandbox, where a link leads nowhere that an agent could
 * not go.
 */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "lib/file.h"
#include "lib/hex.h"
#include "toyon-sandboxd/git/disk.h"
#include "toyon-sandboxd/git/worktree.h"
#include "toyon-sandboxd/jobs/answer.h"
#include "toyon-sandboxd/jobs/job.h"

#define MATCHES_MAX 1000
#define MATCHES_IN_FILE "--max-count=50"

struct file {
	bool exists;
	const char *bytes;
	size_t len;
};

static struct worktree *
enter(const struct spec *spec)
{
	struct worktree *w = worktree_open(spec);

	worktree_confine(w, w->folder);
	return w;
}

static struct file
ask_worker(struct msg *m, const char *verb, const char *path)
{
	int door = job_door(SANDBOX_WORK, DOOR_FILES);
	struct file file;
	const char *why;

	if (!msg_send(door, m) || !msg_receive(door, m))
		job_fail("the sandbox stopped; try again");
	why = msg_get_str(m);
	file.exists = msg_get_bool(m);
	file.bytes = msg_get_bytes(m, &file.len);
	if (m->type != MSG_FILE || !msg_end(m))
		job_fail("cannot understand the sandbox's answer");
	if (*why != '\0')
		job_fail("cannot %s %s: %s", verb, path, why);
	return file;
}

static struct file
read_file(const char *verb, const char *path)
{
	struct msg m = msg_new(MSG_FILE_READ, 0);

	msg_put_str(&m, path);
	return ask_worker(&m, verb, path);
}

/* "" for a file that does not exist. */
static const char *
version_of(const struct file *file)
{
	return file->exists ? hex_digest(file->bytes, file->len, 32) : "";
}

static json_t *
describe(const char *path, const struct file *file)
{
	return json_pack("{so sI ss}", "path", json_text(path), "size",
	    (json_int_t)file->len, "version", version_of(file));
}

void
job_read(const struct spec *spec, const struct strv *args)
{
	const struct worktree *w = enter(spec);
	const char *path = args->v[0];
	struct file file = read_file("read", path);
	json_t *value = describe(path, &file), *text = NULL;
	int fd;

	if (!file.exists)
		job_fail("the worktree has no file %s", path);

	if (strcmp(args->v[1], "raw") == 0) {
		fd = disk_scratch(w->folder);
		if (file_write_fd(fd, file.bytes, file.len) == -1)
			job_fail("cannot copy %s: %s", path, strerror(errno));
		job_done(NULL, fd);
	}

	/* Text that had to be repaired would be spoilt when it was saved. */
	if (strlen(file.bytes) == file.len)
		text = json_string(file.bytes);
	json_object_set_new(value, "text", text != NULL ? text : json_null());
	answer_json(w->folder, value, NULL);
}

void
job_save(const struct spec *spec, const struct strv *args)
{
	const struct worktree *w = enter(spec);
	const char *path = args->v[0], *version = args->v[1];
	struct file old = read_file("save", path);
	struct file new = { true, args->v[2], strlen(args->v[2]) };
	struct msg m = msg_new(MSG_FILE_SAVE, 0);

	if (*version == '\0' && old.exists)
		job_fail("%s exists; give the version that reading it gave",
		    path);
	if (strcmp(version, version_of(&old)) != 0)
		job_fail("cannot save %s: %s", path, EDITED_STALE);

	msg_put_str(&m, path);
	msg_put_bool(&m, old.exists);
	msg_put_bytes(&m, old.bytes, old.len);
	msg_put_bytes(&m, new.bytes, new.len);
	ask_worker(&m, "save", path);
	answer_json(w->folder, describe(path, &new), NULL);
}

void
job_files(const struct spec *spec, const struct strv *args)
{
	const struct worktree *w = enter(spec);
	size_t offset = strtoull(args->v[1], NULL, 10), total = 0;
	size_t limit = strtoull(args->v[2], NULL, 10);
	struct buf out = git_pipe(&w->inner, NULL, "ls-files", "-z", "-t",
	    "--cached", "--others", "--deleted", "--exclude-standard", NULL);
	const char *line, *last = "";
	json_t *page = json_array();

	/*
	 * A line is a letter, a space and a path.  R repeats one that is gone.
	 */
	for (size_t at = 0; (line = git_field(&out, &at)) != NULL;) {
		const char *path = line + strnlen(line, strlen("H "));

		if (*line == 'R' || out.data[at] == 'R' ||
		    strcmp(path, last) == 0 ||
		    strcasestr(path, args->v[0]) == NULL)
			continue;
		if (total >= offset && total - offset < limit)
			json_array_append_new(page, json_text(path));
		last = path;
		total++;
	}
	answer_json(w->folder,
	    json_pack("{sI so}", "total", (json_int_t)total, "paths", page),
	    NULL);
}

/* A search that is under way, and how much of its output has been taken. */
static struct {
	const char *folder;
	struct command grep;
	size_t taken;
	json_t *matches;
} search;

/*
 * Each is a path and a number, both ended by NULs, and a line.  Returns NULL if
 * no whole one has come yet.
 */
static json_t *
take_match(void)
{
	const struct buf *out = &search.grep.out;
	size_t at = search.taken;
	const char *path = git_field(out, &at), *number = git_field(out, &at);
	const char *line, *end;
	bool cut;

	if (number == NULL || at >= out->len)
		return NULL;
	line = out->data + at;
	if ((end = memchr(line, '\n', out->len - at)) == NULL)
		return NULL;

	search.taken = (size_t)(end - out->data) + 1;
	return json_pack("{so sI so}", "path", json_text(path), "line",
	    (json_int_t)strtoll(number, NULL, 10), "text",
	    answer_line(line, (size_t)(end - line), &cut));
}

static _Noreturn void
answer_matches(bool more)
{
	answer_json(search.folder,
	    json_pack("{sb so}", "more", more, "matches", search.matches),
	    NULL);
}

/* Once there are too many the job ends, and git with it. */
static void
take_matches(void)
{
	json_t *match;

	while ((match = take_match()) != NULL) {
		if (json_array_size(search.matches) == MATCHES_MAX)
			answer_matches(true);
		json_array_append_new(search.matches, match);
	}
}

void
job_grep(const struct spec *spec, const struct strv *args)
{
	const struct worktree *w = enter(spec);

	search.folder = w->folder;
	search.matches = json_array();
	search.grep.on_pulse = take_matches;

	/* Git reads no link, and exits with 1 if nothing matches. */
	if (git_run(&w->inner, &search.grep,
		ARGV("grep", "-z", "--line-number", "--no-column", "--no-color",
		    "-I", "--untracked", "--fixed-strings", "--ignore-case",
		    MATCHES_IN_FILE, "-e", args->v[0], "--")) > 1)
		job_fail("git cannot search: %s", buf_str(&search.grep.err));
	take_matches();
	answer_matches(false);
}
