/* Files that go with a message. */

#include <sys/stat.h>

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/terms/home.h"
#include "lib/text.h"
#include "lib/xmalloc.h"
#include "toyond/engine/api/api.h"
#include "toyond/engine/api/client.h"
#include "toyond/engine/api/operations.h"
#include "toyond/engine/chat/attachment.h"
#include "toyond/engine/worktree/worktree.h"

#define PER_MESSAGE_MAX 16
#define NAME_LEN_MAX 200

/* An upload's id is its file's name: a random part, a dash, and the user's. */
#define RANDOM_LEN 9
#define UPLOADS_MAX 256
#define UPLOAD_LIFE_S (24 * 60 * 60)

char *
attachment_path(const struct worktree *w, const char *name)
{
	return home_path("chats/%s/%s.files%s%s", w->project->id, w->id,
	    *name != '\0' ? "/" : "", name);
}

static bool
is_name(const char *name)
{
	return name != NULL && *name != '\0' && *name != '.' &&
	    strchr(name, '/') == NULL;
}

/* Removes the uploads that no message took, and counts the rest. */
static size_t
sweep(const char *folder)
{
	DIR *dir = opendir(folder);
	const struct dirent *entry;
	size_t count = 0;
	struct stat st;

	while (dir != NULL && (entry = readdir(dir)) != NULL)
		if (is_name(entry->d_name) &&
		    fstatat(dirfd(dir), entry->d_name, &st, 0) == 0 &&
		    (time(NULL) - st.st_mtime < (time_t)UPLOAD_LIFE_S ||
			unlinkat(dirfd(dir), entry->d_name, 0) == -1))
			count++;
	if (dir != NULL)
		closedir(dir);
	return count;
}

static enum step
make_upload(struct task *t, const char *folder, const char *name)
{
	char *id = xasprintf("%08x-%s", arc4random(), name);
	char *path = xasprintf("%s/%s", folder, id);
	enum step next;
	int fd;

	if (file_mkdirs(folder) == -1 ||
	    (fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600)) ==
		-1)
		next = task_fail(t, 500, "cannot make %s: %s", path,
		    strerror(errno));
	else
		next = client_reply_upload(t,
		    json_pack("{so}", "id", json_text(id)), fd);
	free(path);
	free(id);
	return next;
}

static enum step
upload(struct task *t)
{
	const char *name = api_text(t, "name");
	char *folder = home_path("state/uploads");
	enum step next;

	if (strchr(name, '/') != NULL || strlen(name) > NAME_LEN_MAX)
		next = task_fail(t, 400,
		    "a file's name has no slash, and at most %d bytes",
		    NAME_LEN_MAX);
	else if (sweep(folder) >= UPLOADS_MAX)
		next = task_fail(t, 429,
		    "%d uploads wait for a message already; they last a day, "
		    "in %s",
		    UPLOADS_MAX, folder);
	else
		next = make_upload(t, folder, name);
	free(folder);
	return next;
}

step_fn *const op_upload[] = { upload, NULL };

static enum step
check_upload(struct task *t, const char *id)
{
	char *path = home_path("state/uploads/%s", id);
	struct stat st;
	bool found = is_name(id) && strlen(id) > RANDOM_LEN &&
	    stat(path, &st) == 0;

	free(path);
	if (!found)
		return task_fail(t, 404,
		    "there is no upload \"%s\"; each serves for one message",
		    id);
	if (st.st_size > (off_t)ATTACHMENT_MAX)
		return task_fail(t, 413, "an attachment holds at most %zu MB",
		    ATTACHMENT_MAX / MB);
	return STEP_NEXT;
}

enum step
attachment_check(struct task *t)
{
	json_t *ids = json_object_get(t->args, "attachments"), *id;
	size_t i;

	if (json_array_size(ids) > 0 && api_text(t, "text") == NULL)
		return task_fail(t, 400,
		    "attachments need a message to go with");
	if (json_array_size(ids) > PER_MESSAGE_MAX)
		return task_fail(t, 413, "a message has at most %d attachments",
		    PER_MESSAGE_MAX);
	json_array_foreach(ids, i, id)
		if (check_upload(t, json_string_value(id)) == STEP_END)
			return STEP_END;
	return STEP_NEXT;
}

/* The pictures that models take, known by how they begin. */
static const char *
type_of(const struct buf *bytes)
{
	static const struct {
		size_t at;
		const char *mark, *type;
	} kinds[] = {
		{ 0, "\x89PNG\r\n", "image/png" },
		{ 0, "\xff\xd8\xff", "image/jpeg" },
		{ 0, "GIF8", "image/gif" },
		{ 8, "WEBP", "image/webp" },
	};

	for (size_t i = 0; i < nitems(kinds); i++)
		if (bytes->len > kinds[i].at &&
		    text_starts(bytes->data + kinds[i].at, kinds[i].mark))
			return kinds[i].type;
	return "application/octet-stream";
}

/* A copy, as Landlock lets no file move between folders.  NULL sets errno. */
static json_t *
copy_in(const struct worktree *w, const char *id, bool keep)
{
	char *from = home_path("state/uploads/%s", id);
	char *folder = attachment_path(w, ""), *to = attachment_path(w, id);
	struct buf bytes = { 0 };
	json_t *described = NULL;

	if (file_read(from, &bytes, ATTACHMENT_MAX) == 0 &&
	    file_mkdirs(folder) == 0 &&
	    file_replace(to, buf_str(&bytes), bytes.len, 0600) == 0 &&
	    (keep || unlink(from) == 0))
		described = json_pack("{ss so ss sI}", "name", id + RANDOM_LEN,
		    "path", json_text(to), "type", type_of(&bytes), "size",
		    (json_int_t)bytes.len);
	buf_free(&bytes);
	free(to);
	free(folder);
	free(from);
	return described;
}

bool
attachment_adopt(struct task *t, json_t *fields)
{
	json_t *list = json_array(), *id;
	bool fine = true;
	size_t i;

	json_array_foreach(json_object_get(t->args, "attachments"), i, id)
		fine = fine &&
		    json_array_append_new(list,
			copy_in(t->worktree, json_string_value(id),
			    api_flag(t, "keepUploads"))) == 0;

	if (!fine)
		task_fail(t, 500, "cannot store an attachment: %s",
		    strerror(errno));
	else if (json_array_size(list) > 0)
		json_object_set(fields, "attachments", list);
	json_decref(list);
	return fine;
}

static enum step
reply_attachment(struct task *t)
{
	const char *name = api_text(t, "name");
	char *path = attachment_path(t->worktree, name);
	struct stat st;
	int fd = -1;

	if (is_name(name) && stat(path, &st) == 0)
		fd = open(path, O_RDONLY | O_CLOEXEC);
	free(path);
	if (fd == -1)
		return task_fail(t, 404, "this chat has no attachment \"%s\"",
		    name);
	return client_reply_file(t, REPLY_BYTES, fd, 0, (uint64_t)st.st_size);
}

step_fn *const op_attachment[] = { reply_attachment, NULL };

bool
attachment_lend(void *arg, struct msg *m)
{
	struct msg answer = msg_new(MSG_CHAT_FILE, 0);
	const char *name = msg_get_str(m);
	struct worktree *w = arg;
	char *path;

	if (!msg_end(m) || !is_name(name))
		return false;

	answer.fd = open(path = attachment_path(w, name), O_RDONLY | O_CLOEXEC);
	chan_send(w->chat.chan, &answer);
	free(path);
	return true;
}

void
attachment_forget(const struct worktree *w)
{
	char *folder = attachment_path(w, "");

	file_remove_tree(folder);
	free(folder);
}
