/* The variables by which Codex's profile instructs toyon-codex. */

#ifndef TOYOND_AGENTS_CODEX_FILTER_H
#define TOYOND_AGENTS_CODEX_FILTER_H

#define CODEX_PROGRAM "TOYON_CODEX_PROGRAM"	/* the path of the real one */
#define CODEX_LOGIN "TOYON_CODEX_LOGIN"		/* the folder of auth.json */
#define CODEX_UNTRUSTED "TOYON_CODEX_UNTRUSTED" /* set unless it is trusted */

#endif
