/* The children that are toyond itself, executed afresh. */

#ifndef TOYOND_ROLES_H
#define TOYOND_ROLES_H

_Noreturn void engine_main(void);
_Noreturn void egress_main(void);
_Noreturn void chat_main(void);

#endif
