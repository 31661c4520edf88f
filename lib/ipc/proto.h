/*
 * Every message that one of Toyon's processes sends to another, with its
 * fields in order.  "fd" marks one that carries a descriptor.  What a process
 * accepts, and from whom, is in its tables of struct msg_rule.
 */

#ifndef LIB_PROTO_H
#define LIB_PROTO_H

/* toyonctl may be newer than the running daemon.  Raise this with a change. */
#define PROTO_VERSION 1

/* What a client is told in place of being served. */
#define PROTO_CROWDED                                                      \
	"Toyon has too many open files; try again, close what you do not " \
	"need, or raise ulimit -n and run toyonctl restart"

/* What follows its name in the MSG_FAILED for a job that died. */
#define PROTO_JOB_DIED " was cut short"

/* Of a chat's file, whose first line has it. */
#define TRANSCRIPT_VERSION 1

/* Where a child finds the socket to whoever started it. */
#define PROTO_FD 3

/*
 * The front also finds two sockets, for IPv4 and IPv6, that listen on the usual
 * port, and two that are only bound to port 80.  One that is missing is
 * /dev/null.
 */
#define PROTO_PORT_FD 4
#define PROTO_PORT_80_FD 6
#define PROTO_FDS 8

/* A command that is given this variable is the dev server that it names. */
#define SERVER_VARIABLE "TOYON_SERVER"

#define TOKEN_LEN 64  /* hexadecimal digits */
#define BEARER_LEN 64 /* the same, of an agent's key to Toyon's tools */

/* What agents know those tools' server as. */
#define MCP_SERVER "toyon"
#define HANDOFF_PIECES_MAX 16

#define SIGN_IN_ROW_MAX (1024 * 1024)

enum role {
	ROLE_FRONT,
	ROLE_ENGINE,
	ROLE_EGRESS,
	ROLE_POLICYD,
	ROLE_SANDBOXD,
	ROLE_CHAT,
	ROLE_COUNT
};

enum sandbox_kind {
	SANDBOX_WORK,	  /* commands, servers, git */
	SANDBOX_AGENT,	  /* the agent and all that it runs */
	SANDBOX_SETUP,	  /* as for work, with the main checkout and tokens */
	SANDBOX_CHECKOUT, /* the first checkout: protected paths are writable */
	SANDBOX_TRIAL,	  /* as for work, with what would land as its files */
	SANDBOX_MAIN,	  /* afterLand: the main checkout, and no worktree */
	SANDBOX_INSTALL,  /* npm, with agents/A.new writable and no project */
	SANDBOX_LOGIN,	  /* an agent's login, with no project */
	SANDBOX_KINDS
};

/* A door is a socket to a sandbox's worker, good for one kind of request. */
enum door_kind {
	DOOR_RUN,
	DOOR_FILES,
	DOOR_SERVICES, /* connections to servers, and terminals */
	DOOR_KINDS
};

/* What a command's standard streams are made of. */
enum run_streams {
	RUN_PIPES,
	RUN_SOCKETS,  /* which no other process can reopen through /proc */
	RUN_TERMINAL, /* one stream, number 0, for all three */
	RUN_STREAM_KINDS
};

/* What a sandbox may do with a path. */
enum access {
	ACCESS_HIDDEN,
	ACCESS_READ,
	ACCESS_PROTECTED, /* in the worktree, but configures an agent or git */
	ACCESS_SCRATCH,	  /* the stand-in home: gone at the next stop */
	ACCESS_WRITE,
	ACCESS_KINDS
};

enum mode {
	MODE_AUTO,
	MODE_ASK,
	MODE_PLAN,
	MODE_COUNT
};

/* What some servers are to be called, in place of localhost. */
#define PREVIEW_BY_NUMBER "127.0.0.1"

enum preview_state {
	PREVIEW_UP,
	PREVIEW_STARTING,
	PREVIEW_FAILED,
	PREVIEW_UNKNOWN,
	PREVIEW_STATES
};

/* Bounds that both ends of a channel keep to. */
#define MESSAGE_MAX (4 * MB)
#define ATTACHMENT_MAX (32 * MB)
#define VARIANTS_MAX 16
#define CARD_PLAN_MAX (256 * KB)
#define QUESTION_CHOICES_MAX 100

/* The most that a DOOR_FILES reads or saves, and one reason not to save. */
#define EDITED_MAX (4 * MB)
#define EDITED_STALE "it has changed since it was read; read it again"

/* Not one of HTTP's: it asks for what a WebSocket carries. */
#define STREAM_METHOD "STREAM"

/* The types that the engine's replies come in. */
#define REPLY_JSON "application/json"
#define REPLY_EVENTS "application/jsonl"
#define REPLY_TEXT "text/plain; charset=utf-8"
#define REPLY_BYTES "application/octet-stream"
#define REPLY_UPLOAD "application/x-toyon-upload" /* JSON; fd: to be filled */
#define REPLY_DOOR "application/x-toyon-door" /* on the control socket only */

/* clang-format off */
enum msg_type {
	MSG_NONE,

	/*
	 * A client (toyonctl, or the front for a browser) and the engine.
	 * These come first, so that their numbers never change.
	 */
	MSG_REQUEST,	/* u32 PROTO_VERSION, str token, str method, str path
			 * after /api/v1, strv query (name, value, ...),
			 * bytes body */
	MSG_REPLY,	/* u32 HTTP status, str type, bytes body, u64 offset,
			 * u64 length; may have fd, which is a door, or else a
			 * file with the rest of the body at that offset and
			 * length */
	MSG_ABANDON,	/* nobody waits for the reply to this id any more */

	/* The front and the engine, about previews. */
	MSG_PREVIEWS,	/* fd: a channel for the next two, and MSG_ABANDON */
	MSG_PREVIEW_ASK,	/* str name, str the client's worktree or "",
				 * bool whether it would rather not wait, u32
				 * a port of any of its servers, or 0 */
	MSG_PREVIEW,	/* u32 preview_state, u32 the server's port, str text
			 * for the user.  If it is up, the text is "" or
			 * PREVIEW_BY_NUMBER; fd: a connection to it */

	/* The engine to the front, unasked. */
	MSG_REMOTE,	/* remote_put */

	/* Answers on any channel, with the id of the request. */
	MSG_PROGRESS,	/* str line for the user; more will follow */
	MSG_DONE,	/* strv results; may have fd */
	MSG_FAILED,	/* str what went wrong, and what to do about it */

	/* The parent and its children. */
	MSG_READY,	/* from a child: u32 confine_level() */
	MSG_PEER,	/* u32 role; fd: a new channel to that sibling, in
			 * place of any earlier one */
	MSG_CHAT_SPAWN,	/* from the engine; fd: the new chat's PROTO_FD */
	MSG_CHAT_KILL,	/* from the engine, with the id of that spawn */
	MSG_PROCESSES,	/* from the engine; MSG_DONE gives the name, pid and
			 * confine_level() of each child but the chats */

	/* The engine to the front. */
	MSG_TOKEN_HASH,	/* bytes crypto_generichash of the token */
	MSG_PORT_80,	/* bool whether to listen there; the answer is another,
			 * which says whether it does */

	/* The engine and toyon-policyd. */
	MSG_POLICY_ASK,
	MSG_POLICY,	/* policy_put */

	/* The engine and toyon-sandboxd.  Each request gets an answer. */
	MSG_SANDBOX_OPEN,	/* spec_put, u32 sandbox_kind, u32 door_kind,
				 * strv environment; fd: the door.  The result
				 * is "stale" if the refs need exchanging */
	MSG_SANDBOX_UPDATE,	/* spec_put: apply it to what is running */
	MSG_SANDBOX_STOP,	/* str worktree */
	MSG_SANDBOX_SWEEP,	/* str worktree: stop the agent's alone */
	MSG_JOB,		/* spec_put, str job, strv arguments */
	MSG_JOB_END,		/* with the id of a MSG_JOB for a lasting job,
				 * which is still answered */
	MSG_ASLEEP,		/* to the engine: str worktree */
	MSG_REFS_MOVED,		/* to the engine: str worktree */

	/* A job and the dispatcher, about the job's own worktree. */
	MSG_JOB_OPEN,	/* u32 sandbox_kind, u32 door_kind; fd: the door */
	MSG_JOB_STOP,	/* end its sandboxes */
	MSG_JOB_STOP_ONE,	/* u32 sandbox_kind: end that one */
	MSG_JOB_HOSTS,	/* strv host rules */

	/* The dispatcher and a sandbox's worker, which starts with MSG_READY. */
	MSG_DOOR,	/* u32 door_kind, strv environment; fd: the door */
	MSG_IDLE,	/* from the worker: u32 doors that it has been given */

	/* Through a DOOR_RUN, one command.  Closing the door ends it. */
	MSG_RUN,	/* strv argv, strv environment, str folder ("" for the
			 * sandbox's own), u32 run_streams, u32 rows,
			 * u32 columns */
	MSG_STREAM,	/* from the worker: u32 number; fd: our end of it */
	MSG_SIGNAL,	/* u32 signal for the command's process group */
	MSG_EXIT,	/* from the worker: u32 exit code, as a shell has it */

	/* Through a DOOR_FILES. */
	MSG_RESOLVE,	/* str path */
	MSG_RESOLVED,	/* str where a write to it would go, u32 access */
	MSG_FILE_READ,	/* str path */
	MSG_FILE_SAVE,	/* str path, bool whether it must exist, bytes that it
			 * must hold, bytes to put there */
	MSG_FILE,	/* str what is wrong or "", bool exists, bytes read */

	/*
	 * Through a DOOR_SERVICES, each answered by MSG_DONE or MSG_FAILED.  A
	 * terminal is described by its number, rows, columns, bytes written so
	 * far, exit code or -1, and how many are attached.
	 */
	MSG_CONNECT,	/* str server or "", u32 port or 0; with both, the port
			 * is any server's.  Gives where it listens, or 0; fd: a
			 * connection to that */
	MSG_LISTENING,	/* gives each server's name and that port */
	MSG_TERMINAL_LIST,	/* describes each */
	MSG_TERMINAL_OPEN,	/* strv environment, u32 rows, u32 columns;
				 * describes it, as do the next three */
	MSG_TERMINAL_RESIZE,	/* u32 number, u32 rows, u32 columns */
	MSG_TERMINAL_WRITE,	/* u32 number, bytes */
	MSG_TERMINAL_CLOSE,	/* u32 number */
	MSG_TERMINAL_ATTACH,	/* u32 number, bool counted; fd: the socket of
				 * terminals_attach */
	MSG_TERMINAL_READ,	/* u32 number, u64 offset, bool wait; fd: the
				 * client's answer, of the length given */
	MSG_SHELLS,		/* from the worker, unasked: u32 how many run */

	/* Before the reply to a request whose method is STREAM_METHOD. */
	MSG_STREAM_BEGUN,	/* bool whether it is a file, u64 offset,
				 * u64 end; fd: that file, or a socket */
	MSG_STREAM_GREW,	/* u64 the file's new end */

	/* toyon-net to the dispatcher, ending in MSG_DONE or MSG_FAILED. */
	MSG_NAMESPACE,	/* fd: first the user namespace, then the network's */
	MSG_NET_PART,	/* u32 which; fd: something that egress will need */

	/* The dispatcher to egress. */
	MSG_NET_ADD,	/* str worktree, u32 which; fd: as in MSG_NET_PART */
	MSG_NET_HOSTS,	/* str worktree, strv host rules.  The first one starts
			 * the service.  MSG_DONE says that they are in force */
	MSG_NET_DROP,	/* str worktree */

	/* Egress and the dispatcher. */
	MSG_RESOLVER_ASK,
	MSG_RESOLVER,	/* bytes /etc/hosts, bytes /etc/resolv.conf */

	/* The engine to egress, which serves no network before the first. */
	MSG_NET_LIMITS,	/* policy_put, bool whether port 80 is Toyon's */

	/* Egress to the front. */
	MSG_NET_INWARD,	/* str worktree; fd: its connection to Toyon's port */

	/* Egress to the engine. */
	MSG_NET_REFUSED,	/* str worktree, str host, u32 port, str why */

	/* A request to /mcp, from the front through the engine to a chat. */
	MSG_MCP_BEARER,		/* to the chat: str its next agent's bearer */
	MSG_MCP_REQUEST,	/* to the engine: bytes the bearer's hash,
				 * str worktree that it came from or "", and
				 * the fields of the next.  MSG_REPLY answers */
	MSG_MCP_HTTP,		/* to the chat: str method, str protocol version,
				 * bytes body.  MSG_DONE gives status and body */
	MSG_TOOL_WORKTREES,	/* from the chat */
	MSG_TOOL_HANDOFF,	/* from the chat: str plan, u32 pieces, and for
				 * each str title, text, to, project, worktree */
	MSG_TOOL_RESULT,	/* answers both: bool failed, str text */

	/* The engine to a chat. */
	MSG_CHAT_OPEN,	/* str agent, str folder, u32 mode, str model,
			 * str effort, str session, strv tickets of its open
			 * cards; fd: the transcript */
	MSG_CHAT_SEND,	/* str the user row's fields, as a JSON object;
			 * MSG_DONE gives its seq, once stored */
	MSG_CHAT_ROW,	/* str type, str its fields as a JSON object.  The text
			 * of a "context" goes with the next prompt */
	MSG_CHAT_FLUSH,	/* MSG_DONE follows the rows before it */
	MSG_CHAT_CANCEL,	/* MSG_DONE follows when the turn has ended */
	MSG_CHAT_PREPARE,	/* start the agent; MSG_DONE follows at once */
	MSG_CHAT_MODE,	/* u32 mode */
	MSG_CHAT_MODEL,	/* str model, str effort */
	MSG_CHAT_FILE,	/* fd, if it could be opened: the file wanted */
	MSG_CARD_ANSWER,	/* str the card, str ticket, str kind, str its
				 * text, str option, str text; MSG_DONE follows
				 * once the chat has stored it */
	MSG_CARD_REFUSED,	/* str ticket, str why it has no card */
	MSG_CHECKPOINT_DONE,	/* with the id of MSG_CHECKPOINT_WANTED */
	MSG_AGENT_STREAM,	/* u32 number; fd */
	MSG_AGENT_STARTED,	/* after the three streams: u32 mode,
				 * bool trusted, str instructions, as in struct
				 * launch; fd: a DOOR_FILES */
	MSG_AGENT_ENDED,	/* str why it ended or could not start,
				 * bool whether that is a failure,
				 * bool whether its turn is to go on */

	/* A chat to the engine. */
	MSG_CHAT_STATE,		/* bool busy (in a turn, or one is queued),
				 * str why the last turn failed, or "" */
	MSG_CHAT_GREW,		/* u64 bytes of whole lines in the transcript */
	MSG_CHAT_TOUCHED,	/* a tool that may have changed files has ended */
	MSG_CHAT_SESSION,	/* str the agent's name for the conversation */
	MSG_CHAT_OFFER,		/* str "commands", "model" or "effort",
				 * str JSON */
	MSG_CHAT_FILE_WANTED,	/* str its name beside the chat */
	MSG_CARD_RAISE,		/* str ticket, str kind, str text, strv options
				 * of a question, str detail as JSON */
	MSG_CARD_WITHDRAW,	/* str ticket, str why */
	MSG_CHECKPOINT_WANTED,	/* its id is the turn that waits for one */
	MSG_CHAT_SIGN_IN,	/* str the row of a message that failed for want
				 * of a login, or "" if it is too long */
	MSG_AGENT_WANTED,	/* answered by _STARTED or _ENDED */
	MSG_AGENT_UNWANTED	/* end it; answered by _ENDED */
};
/* clang-format on */

#endif
