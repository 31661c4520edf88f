/* The managed policy, in both of its formats. */

#include "lib/terms/policy.h"
#include "regress/fuzz/fuzz.h"
#include "toyon-policyd/plist/plist.h"

/* One bit for each of some things that a policy can forbid. */
static unsigned
allowed(const struct policy *p)
{
	static const struct {
		enum policy_key key;
		const char *what;
	} wishes[] = { { POLICY_AGENTS, "claude" }, { POLICY_AGENTS, "codex" },
		{ POLICY_HOSTS, "a.test" }, { POLICY_HOSTS, "*.b.test:8443" },
		{ POLICY_HOSTS, "localhost:5432" }, { POLICY_AUTO_MODE },
		{ POLICY_PORT_80 }, { POLICY_CUSTOM_AGENTS, "mine" },
		{ POLICY_DEPLOY }, { POLICY_PLAN_SIGN_IN },
		{ POLICY_REMOTE, "box.test" }, { POLICY_REMOTE, "a.b.ts.net" },
		{ POLICY_UNSANDBOXED }, { POLICY_UPDATES } };
	unsigned bits = 0;

	for (size_t i = 0; i < nitems(wishes); i++)
		bits = bits << 1 |
		    policy_allows(p, wishes[i].key, wishes[i].what);
	return bits;
}

/* No file gives back what an earlier one took, and a bad one takes all. */
static void
add_files(struct bytes input,
    json_t *(*parse)(const char *, size_t, const char *, char **))
{
	struct policy policy = { 0 };
	char *fault = NULL;

	while (input.len > 0 && fault == NULL) {
		struct bytes text = fuzz_cut_bytes(&input, "\n~~\n");
		json_t *value = parse(text.at, text.len, "file", &fault);
		unsigned before = allowed(&policy);

		ENSURE((value == NULL) != (fault == NULL));
		if (value != NULL)
			fault = policy_add(&policy, value, "file");
		if (fault != NULL)
			policy_close(&policy, "file", fault);
		ENSURE((allowed(&policy) & ~(fault == NULL ? before : 0)) == 0);
		fuzz_ensure_rules(&policy.of[POLICY_HOSTS].only);
		json_decref(value);

		ENSURE((value = policy_to_json(&policy)) != NULL);
		json_decref(value);
	}
	policy_free(&policy);
	free(fault);
}

FUZZ(policy)
{
	add_files((struct bytes){ data, len }, json_load_written);
}

FUZZ(plist)
{
	add_files((struct bytes){ data, len }, plist_load);
}
