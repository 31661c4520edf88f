/*
 * toyon-qr: draws the text on standard input as a QR code, and answers for the
 * job that it took the place of.  It is a program of its own so that no process
 * that lasts has the library in its memory.
 */

#include <qrencode.h>
#include <unistd.h>

#include "lib/file.h"
#include "lib/ipc/msg.h"
#include "lib/log.h"
#include "lib/system/confine.h"

int
main(void)
{
	struct msg m = msg_new(MSG_DONE, 0);
	struct buf text = { 0 };
	struct strv rows = { 0 };
	QRcode *code;

	log_init("toyon-qr", false);
	confine_pledge("stdio");
	if (file_read_fd(STDIN_FILENO, &text, KB) == -1 ||
	    (code = QRcode_encodeString8bit(buf_str(&text), 0, QR_ECLEVEL_L)) ==
		NULL)
		fatal("cannot make a QR code");

	for (int y = 0; y < code->width; y++) {
		struct buf row = { 0 };

		for (int x = 0; x < code->width; x++)
			buf_adds(&row,
			    code->data[y * code->width + x] & 1 ? "1" : "0");
		strv_add(&rows, buf_str(&row));
		buf_free(&row);
	}
	msg_put_strv(&m, &rows);
	return msg_send(PROTO_FD, &m) ? 0 : 1;
}
