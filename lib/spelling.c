/* Telling what a mistyped word was meant to be. */

#include <sys/param.h>

#include <string.h>

#include "lib/spelling.h"

#define LONGEST 24

size_t
spelling_slips(const char *typed, const char *word)
{
	size_t rows = strlen(typed), columns = strlen(word);
	size_t cost[LONGEST + 1][LONGEST + 1];

	if (rows > LONGEST || columns > LONGEST)
		return LONGEST;

	for (size_t i = 0; i <= LONGEST; i++)
		cost[i][0] = cost[0][i] = i;
	for (size_t i = 1; i <= rows; i++)
		for (size_t j = 1; j <= columns; j++) {
			size_t least = MIN(cost[i - 1][j], cost[i][j - 1]) + 1;

			least = MIN(least,
			    cost[i - 1][j - 1] + (typed[i - 1] != word[j - 1]));
			if (i > 1 && j > 1 && typed[i - 1] == word[j - 2] &&
			    typed[i - 2] == word[j - 1])
				least = MIN(least, cost[i - 2][j - 2] + 1);
			cost[i][j] = least;
		}
	return cost[rows][columns];
}

size_t
spelling_tolerance(const char *typed)
{
	return strlen(typed) > 4 ? 2 : 1;
}
