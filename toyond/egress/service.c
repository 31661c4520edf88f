/* Serving a worktree's network: its questions, and its new connections. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "lib/fd.h"
#include "lib/log.h"
#include "lib/loop.h"
#include "lib/pump.h"
#include "lib/xmalloc.h"
#include "toyond/egress/address.h"
#include "toyond/egress/connection.h"
#include "toyond/egress/dns.h"
#include "toyond/egress/inward.h"
#include "toyond/egress/limits.h"
#include "toyond/egress/machine.h"
#include "toyond/egress/queue.h"
#include "toyond/egress/service.h"

/* How much one socket is given before the others have their turn. */
#define BATCH 32

#define PAUSE_MS 200

struct service {
	LIST_ENTRY(service) link;
	char *worktree;
	int parts[NET_PARTS];
	struct event *events[NET_PARTS];

	struct strv rules;
	struct names *names; /* NULL until the service starts */
	struct connections connections;
	struct notices notices;
};

static LIST_HEAD(, service) services;

/* Returns false if the address is a stand-in that stands for nothing. */
static bool
identify(struct service *service, struct target *target)
{
	const char *name;

	if (!names_in_range(&target->address))
		target->host = address_to_host(&target->address);
	else if ((name = names_find(service->names, &target->address)) != NULL)
		target->host = xstrdup(name);
	else
		return false;

	target->grant = limits_grant(service->worktree, &service->rules,
	    target->host, target->port);
	return true;
}

/*
 * A closed port on loopback is nobody's business unless the machine listens
 * there.  And if the worktree does, by the other of 127.0.0.1 and ::1, a
 * refusal makes the client try that one.
 */
static bool
is_for_machine(const struct service *service, const struct target *target)
{
	return machine_listens(target->host, target->port) &&
	    !machine_listens_in(service->parts[NET_PART_SERVERS], target->host,
		target->port);
}

/* Judges all that can be known without a lookup, and reports a refusal. */
static bool
admit(struct service *service, const struct target *target)
{
	const struct in6_addr *address = &target->address;
	const char *why;

	if (address_is_loopback(address) && !is_for_machine(service, target))
		return false;

	if (names_in_range(address))
		why = grant_bars_name(target->grant);
	else
		why = grant_bars(target->grant, address, target->port,
		    machine_owns(address));
	if (why != NULL && limits_bar(target->host, target->port) != NULL)
		why = limits_bar(target->host, target->port);
	if (why != NULL) {
		notice_refusal(&service->notices, target->host, target->port,
		    why);
		return false;
	}

	if (connections_full(&service->connections)) {
		notice_failure(&service->notices, target->host, target->port,
		    "it has too many connections open");
		return false;
	}
	return true;
}

static bool
judge_waiting(void *arg, const struct in6_addr *to, unsigned port)
{
	struct target target = { .address = *to, .port = port };
	bool allowed = inward_wants(&target) ||
	    (identify(arg, &target) && admit(arg, &target));

	free(target.host);
	return allowed;
}

static void
on_waiting(int sock, short what, void *arg)
{
	for (int i = 0; i < BATCH && queue_serve(sock, judge_waiting, arg); i++)
		continue;
}

/* It is judged afresh: the queue is there only to refuse sooner and better. */
static void
take_connection(struct service *service, int sock)
{
	struct sockaddr_storage to = { 0 };
	socklen_t len = sizeof(to);
	struct target target = { 0 };

	if (getsockname(sock, (struct sockaddr *)&to, &len) == 0) {
		target.address = address_of_socket((struct sockaddr *)&to,
		    &target.port);
		if (inward_wants(&target)) {
			inward_hand_over(service->worktree, sock);
			return;
		}
		if (identify(service, &target) && admit(service, &target)) {
			connections_add(&service->connections, sock, &target);
			return;
		}
	}
	free(target.host);
	pump_reset(&sock);
}

static void
turn_away(int sock)
{
	static time_t said;

	if (time(NULL) - said >= 60) {
		said = time(NULL);
		log_warnx("connections are refused: too many open files");
	}
}

static void
watch_listeners(int (*change)(struct event *))
{
	struct service *service;

	LIST_FOREACH(service, &services, link)
		for (size_t i = NET_PART_LISTENER4; i <= NET_PART_LISTENER6;
		     i++)
			if (service->events[i] != NULL)
				change(service->events[i]);
}

static int
watch(struct event *event)
{
	return event_add(event, NULL);
}

static void
listen_again(int fd, short what, void *arg)
{
	watch_listeners(watch);
}

/* A listener that cannot be answered would keep the loop busy. */
static void
pause_listeners(void)
{
	static struct event *pause;

	if (pause == NULL)
		pause = loop_timer(listen_again, NULL);
	watch_listeners(event_del);
	loop_after(pause, PAUSE_MS);
}

static void
on_connection(int listener, short what, void *arg)
{
	int sock = -1;

	for (int i = 0;
	     i < BATCH && (sock = fd_admit(listener, turn_away)) != -1; i++)
		take_connection(arg, sock);
	if (sock == -1 && (errno == EMFILE || errno == ENFILE))
		pause_listeners();
}

static void
on_question(int sock, short what, void *arg)
{
	struct service *service = arg;
	uint8_t packet[DNS_PACKET_MAX];
	struct sockaddr_storage from;
	socklen_t from_len = sizeof(from);
	struct buf answer = { 0 };
	ssize_t len = recvfrom(sock, packet, sizeof(packet), 0,
	    (struct sockaddr *)&from, &from_len);

	if (len == -1)
		return;
	dns_answer(packet, (size_t)len, service->names, &service->rules,
	    &answer);
	if (answer.len > 0)
		sendto(sock, answer.data, answer.len, 0,
		    (struct sockaddr *)&from, from_len);
	buf_free(&answer);
}

static const char *
start(struct service *service)
{
	static const event_callback_fn readers[NET_PARTS] = {
		[NET_PART_DNS] = on_question,
		[NET_PART_QUEUE] = on_waiting,
		[NET_PART_LISTENER4] = on_connection,
		[NET_PART_LISTENER6] = on_connection,
	};

	for (size_t i = 0; i < NET_PARTS; i++)
		if (service->parts[i] == -1 && i != NET_PART_LISTENER6)
			return "egress was not given all of the network";
	service->names = names_open(service->parts[NET_PART_NAMES]);
	if (service->names == NULL)
		return "egress cannot map the network's table of names";

	for (size_t i = 0; i < NET_PARTS; i++)
		if (service->parts[i] != -1 && readers[i] != NULL)
			service->events[i] = loop_watch(service->parts[i],
			    EV_READ, readers[i], service);
	return NULL;
}

static struct service *
find(const char *worktree)
{
	struct service *service;

	LIST_FOREACH(service, &services, link)
		if (strcmp(service->worktree, worktree) == 0)
			break;
	return service;
}

static struct service *
find_or_make(const char *worktree)
{
	struct service *service = find(worktree);

	if (service != NULL)
		return service;
	service = xcalloc(1, sizeof(*service));
	service->worktree = xstrdup(worktree);
	service->notices.worktree = service->worktree;
	service->connections.notices = &service->notices;
	for (size_t i = 0; i < NET_PARTS; i++)
		service->parts[i] = -1;
	LIST_INSERT_HEAD(&services, service, link);
	return service;
}

static void
destroy(struct service *service)
{
	LIST_REMOVE(service, link);
	strv_free(&service->rules);
	connections_cut(&service->connections, &service->rules);
	for (size_t i = 0; i < NET_PARTS; i++) {
		loop_free(&service->events[i]);
		fd_close(&service->parts[i]);
	}
	names_close(&service->names);
	notice_forget(&service->notices);
	free(service->worktree);
	free(service);
}

void
service_add_part(const char *worktree, enum net_part part, int fd)
{
	if (find_or_make(worktree)->parts[part] != -1)
		service_drop(worktree);
	find_or_make(worktree)->parts[part] = fd;
}

const char *
service_set_rules(const char *worktree, const struct strv *rules)
{
	struct service *service = find_or_make(worktree);
	const char *failure = service->names == NULL ? start(service) : NULL;

	if (failure != NULL) {
		destroy(service);
		return failure;
	}

	strv_free(&service->rules);
	strv_extend(&service->rules, strv_list(rules));
	names_rank(service->names, rules);
	connections_cut(&service->connections, rules);
	notice_forget(&service->notices);
	return NULL;
}

void
service_apply_limits(void)
{
	struct service *service;

	LIST_FOREACH(service, &services, link)
		connections_cut(&service->connections, &service->rules);
}

void
service_drop(const char *worktree)
{
	struct service *service = find(worktree);

	if (service != NULL)
		destroy(service);
}

void
service_drop_all(void)
{
	struct service *service, *next;

	LIST_FOREACH_SAFE(service, &services, link, next)
		destroy(service);
}
