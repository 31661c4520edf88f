/* Looking hosts up as the machine does. */

#include <sys/queue.h>

#include <event2/dns.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "lib/log.h"
#include "lib/loop.h"
#include "lib/xmalloc.h"
#include "toyond/egress/resolver.h"

#define BLANKS " \t\r"

struct lookup {
	TAILQ_ENTRY(lookup) link;
	char *host;
	struct addresses found;
	struct event *finish;
	resolver_done *done; /* NULL once forgotten */
	void *arg;

	/*
	 * One that outlived the lookup would keep old settings, and would probe
	 * a silent server by asking it for google.com.
	 */
	struct evdns_base *dns;
};

static struct chan *reader;

/* Those that wait for it to read the files. */
static TAILQ_HEAD(, lookup) waiting = TAILQ_HEAD_INITIALIZER(waiting);

static void
on_finish(int fd, short what, void *arg)
{
	struct lookup *lookup = arg;

	if (lookup->dns != NULL)
		evdns_base_free(lookup->dns, 0);
	if (lookup->done != NULL)
		lookup->done(lookup->arg, &lookup->found);
	loop_free(&lookup->finish);
	free(lookup->host);
	free(lookup);
}

static void
add_text(struct addresses *found, const char *text)
{
	struct in6_addr address;

	if (address_parse(text, &address))
		addresses_add(found, &address);
}

/* Moves *text past a line, and gives the words before any comment. */
static void
next_line(const char **text, const char *comment_or_end, struct strv *words)
{
	char *line = xstrndup(*text, strcspn(*text, comment_or_end));

	strv_split(words, line, BLANKS);
	free(line);
	*text += strcspn(*text, "\n");
	*text += strspn(*text, "\n");
}

static void
search_hosts(const char *hosts, struct lookup *lookup)
{
	/* Some lists of advertisers are megabytes long. */
	const char *first = strcasestr(hosts, lookup->host);

	while (first != NULL) {
		struct strv words = { 0 };

		while (first > hosts && first[-1] != '\n')
			first--;
		next_line(&first, "#\n", &words);
		for (size_t i = 1; i < words.n; i++)
			if (strcasecmp(words.v[i], lookup->host) == 0)
				add_text(&lookup->found, words.v[0]);
		strv_free(&words);
		first = strcasestr(first, lookup->host);
	}
}

static void
apply_setting(struct evdns_base *dns, const struct strv *words)
{
	const char *name = words->v[0];

	if (strcmp(name, "nameserver") == 0)
		evdns_base_nameserver_ip_add(dns, words->v[1]);

	/* Each domain that is added goes in front of the others. */
	if (strcmp(name, "search") == 0 || strcmp(name, "domain") == 0)
		for (size_t i = words->n - 1; i > 0; i--)
			evdns_base_search_add(dns, words->v[i]);

	if (strcmp(name, "options") == 0)
		for (size_t i = 1; i < words->n; i++) {
			const char *colon = strchr(words->v[i], ':');

			if (colon != NULL)
				evdns_base_set_option(dns, words->v[i],
				    colon + 1);
		}
}

/* A lookup that fails is logged once, and within bounds, by its caller. */
static void
keep_quiet(int is_warning, const char *line)
{
}

static struct evdns_base *
configure(const char *settings)
{
	struct evdns_base *dns = evdns_base_new(loop_base(), 0);

	if (dns == NULL)
		fatalx("cannot make a resolver");
	evdns_set_log_fn(keep_quiet);

	/* Some servers do not give back a name's mixed case. */
	evdns_base_set_option(dns, "randomize-case", "0");
	evdns_base_set_option(dns, "initial-probe-timeout", "3600");

	while (*settings != '\0') {
		struct strv words = { 0 };

		next_line(&settings, "#;\n", &words);
		if (words.n >= 2)
			apply_setting(dns, &words);
		strv_free(&words);
	}
	if (evdns_base_count_nameservers(dns) == 0)
		evdns_base_nameserver_ip_add(dns, "127.0.0.1");
	return dns;
}

static void
on_answer(int error, struct evutil_addrinfo *list, void *arg)
{
	struct lookup *lookup = arg;

	for (struct evutil_addrinfo *at = list; at != NULL; at = at->ai_next) {
		struct in6_addr address = address_of_socket(at->ai_addr, NULL);

		addresses_add(&lookup->found, &address);
	}
	if (list != NULL)
		evutil_freeaddrinfo(list);

	/* evdns is not yet done with its base. */
	loop_after(lookup->finish, 0);
}

static void
start(struct lookup *lookup, const char *hosts, const char *settings)
{
	struct evutil_addrinfo hints = { .ai_socktype = SOCK_STREAM,
		.ai_protocol = IPPROTO_TCP };

	search_hosts(hosts, lookup);
	if (lookup->found.n == 0 && lookup->done != NULL)
		lookup->dns = configure(settings);

	if (lookup->dns != NULL &&
	    evdns_base_count_nameservers(lookup->dns) > 0)
		evdns_getaddrinfo(lookup->dns, lookup->host, NULL, &hints,
		    on_answer, lookup);
	else
		loop_after(lookup->finish, 0);
}

bool
resolver_handle_files(void *arg, struct msg *m)
{
	size_t len;
	const char *hosts = msg_get_bytes(m, &len);
	const char *settings = msg_get_bytes(m, &len);
	struct lookup *lookup;

	if (!msg_end(m))
		return false;
	while ((lookup = TAILQ_FIRST(&waiting)) != NULL) {
		TAILQ_REMOVE(&waiting, lookup, link);
		start(lookup, hosts, settings);
	}
	return true;
}

void
resolver_set_reader(struct chan *sandboxd)
{
	reader = sandboxd;
	if (!TAILQ_EMPTY(&waiting))
		chan_send_empty(reader, MSG_RESOLVER_ASK, 0);
}

struct lookup *
resolver_lookup(const char *host, resolver_done *done, void *arg)
{
	struct lookup *lookup = xcalloc(1, sizeof(*lookup));

	lookup->host = xstrdup(host);
	lookup->finish = loop_timer(on_finish, lookup);
	lookup->done = done;
	lookup->arg = arg;

	add_text(&lookup->found, host);
	if (strcmp(host, "localhost") == 0) {
		add_text(&lookup->found, "127.0.0.1");
		add_text(&lookup->found, "::1");
	}
	if (lookup->found.n > 0) {
		loop_after(lookup->finish, 0);
		return lookup;
	}

	if (TAILQ_EMPTY(&waiting))
		chan_send_empty(reader, MSG_RESOLVER_ASK, 0);
	TAILQ_INSERT_TAIL(&waiting, lookup, link);
	return lookup;
}

void
resolver_forget(struct lookup **lookup)
{
	if (*lookup != NULL)
		(*lookup)->done = NULL;
	*lookup = NULL;
}
