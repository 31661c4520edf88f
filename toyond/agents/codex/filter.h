/* What Codex's profile and toyon-codex agree on. */

#ifndef TOYOND_AGENTS_CODEX_FILTER_H
#define TOYOND_AGENTS_CODEX_FILTER_H

#define CODEX_PROGRAM "TOYON_CODEX_PROGRAM"	/* the path of the real one */
#define CODEX_LOGIN "TOYON_CODEX_LOGIN"		/* the folder of auth.json */
#define CODEX_UNTRUSTED "TOYON_CODEX_UNTRUSTED" /* set unless it is trusted */

/* A second name for Toyon's MCP server, in case a repository takes the first.
 */
#define CODEX_SPARE_SERVER "toyon_own"

/* These go in config.toml, and among its arguments. */
#define CODEX_NO_ANALYTICS "analytics.enabled=false"
#define CODEX_NO_APPS "features.apps=false" /* those of the account */
#define CODEX_NO_PLUGINS "features.plugins=false"

#endif
