// Opening the dialog for signing in, which loads on demand.

import { showDialog } from "../kit/Dialog";
import { report } from "../kit/Toasts";

export function showSignIn(agent: string): void {
	import("./SignIn").then(
		({ SignIn }) => showDialog(<SignIn key={agent} agent={agent} />),
		report,
	);
}
