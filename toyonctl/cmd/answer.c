/* answer: answering a card. */

#include "toyonctl/api.h"
#include "toyonctl/cmd.h"

static int
run_answer(const struct args *args)
{
	struct request request = { "POST", "cards", args_operand(args, 0),
		"answer" };

	api_set(&request, "option", args_operand(args, 1));
	api_set(&request, "text", args_operand(args, 2));
	api_report(args, request, NULL);
	return 0;
}

const struct cmd cmd_answer = {
	.name = "answer",
	.operands = "CARD OPTION [TEXT]",
	.summary = "Answer a card",
	.details = "TEXT goes to the agent with the answer.  The first answer "
		   "counts.",
	.options = WITH(JSON),
	.min = 2,
	.max = 3,
	.run = run_answer,
};
