/* A list of strings. */

#include <stdlib.h>
#include <string.h>

#include "lib/buf.h"
#include "lib/strv.h"
#include "lib/xmalloc.h"

void
strv_adopt(struct strv *list, char *s)
{
	/* The array doubles whenever the count reaches a power of two. */
	if ((list->n & (list->n - 1)) == 0)
		list->v = xreallocarray(list->v, 2 * list->n + 2, sizeof(s));
	list->v[list->n++] = s;
	list->v[list->n] = NULL;
}

static size_t
strv_index(const struct strv *list, const char *s)
{
	size_t i = 0;

	while (i < list->n && strcmp(list->v[i], s) != 0)
		i++;
	return i;
}

static char **
strv_variable(const struct strv *list, const char *name)
{
	size_t len = strlen(name);

	for (size_t i = 0; i < list->n; i++)
		if (strncmp(list->v[i], name, len) == 0 &&
		    list->v[i][len] == '=')
			return &list->v[i];
	return NULL;
}

void
strv_add(struct strv *list, const char *s)
{
	strv_adopt(list, xstrdup(s));
}

void
strv_addf(struct strv *list, const char *format, ...)
{
	char *s;

	XFORMAT(&s, format);
	strv_adopt(list, s);
}

void
strv_add_once(struct strv *list, const char *s)
{
	if (!strv_has(list, s))
		strv_add(list, s);
}

void
strv_extend(struct strv *list, const char *const *more)
{
	for (; more != NULL && *more != NULL; more++)
		strv_add(list, *more);
}

void
strv_split(struct strv *list, const char *text, const char *separators)
{
	while (*(text += strspn(text, separators)) != '\0') {
		size_t len = strcspn(text, separators);

		strv_adopt(list, xstrndup(text, len));
		text += len;
	}
}

void
strv_setenv(struct strv *list, const char *name, const char *value)
{
	char **old = strv_variable(list, name);
	char *entry = xasprintf("%s=%s", name, value);

	if (old != NULL) {
		free(*old);
		*old = entry;
	} else
		strv_adopt(list, entry);
}

const char *
strv_getenv(const struct strv *list, const char *name)
{
	char **entry = strv_variable(list, name);

	return entry != NULL ? *entry + strlen(name) + 1 : NULL;
}

bool
strv_remove(struct strv *list, const char *s)
{
	size_t i = strv_index(list, s);

	if (i == list->n)
		return false;

	free(list->v[i]);
	memmove(&list->v[i], &list->v[i + 1], (list->n - i) * sizeof(s));
	list->n--;
	return true;
}

bool
strv_has(const struct strv *list, const char *s)
{
	return strv_index(list, s) < list->n;
}

bool
strv_equal(const struct strv *a, const struct strv *b)
{
	if (a->n != b->n)
		return false;

	for (size_t i = 0; i < a->n; i++)
		if (strcmp(a->v[i], b->v[i]) != 0)
			return false;
	return true;
}

const char *const *
strv_list(const struct strv *list)
{
	static const char *const empty[] = { NULL };

	return list->v != NULL ? (const char *const *)list->v : empty;
}

char *
strv_join(const struct strv *list, const char *separator)
{
	struct buf out = { 0 };

	for (size_t i = 0; i < list->n; i++)
		buf_addf(&out, "%s%s", i > 0 ? separator : "", list->v[i]);
	return buf_take(&out);
}

void
strv_free(struct strv *list)
{
	for (size_t i = 0; i < list->n; i++)
		free(list->v[i]);
	free(list->v);
	*list = (struct strv){ 0 };
}

void
strv_mergeenv(struct strv *env, const struct strv *more)
{
	STRV_FOREACH(entry, more) {
		char *name = xstrndup(entry, strcspn(entry, "="));

		if (entry[strlen(name)] == '=')
			strv_setenv(env, name, entry + strlen(name) + 1);
		free(name);
	}
}

static int
compare(const void *a, const void *b)
{
	return strcmp(*(char *const *)a, *(char *const *)b);
}

void
strv_sort(struct strv *list)
{
	if (list->n > 0)
		qsort(list->v, list->n, sizeof(*list->v), compare);
}
