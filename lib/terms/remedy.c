/* The rule that would have let a refused write through. */

#include <stdlib.h>
#include <unistd.h>

#include "lib/path.h"
#include "lib/terms/home.h"
#include "lib/terms/remedy.h"
#include "lib/xmalloc.h"

/* A rule names something that exists, and can lift no protection. */
char *
remedy_for_write(const char *target, const char *folder)
{
	char *place = access(target, F_OK) == 0 ? xstrdup(target) :
						  path_parent(target);

	if (path_is_clean(target) && access(place, F_OK) == 0 &&
	    !path_within(place, folder) && !path_within(folder, place) &&
	    !path_within(place, home_dir()) && !path_within(home_user(), place))
		return place;
	free(place);
	return NULL;
}
