/* A plain solver that is both a library and a protocol program. With -DEXTRA=3, it solves the
 * transpose too for 3 puzzles in 100, which is 3% more real work. */
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#ifndef EXTRA
#define EXTRA 0
#endif

typedef struct {
    char *cells;
    unsigned rows[9], columns[9], boxes[9];
    int blanks[81], count;
} Search;

static unsigned candidates(const Search *search, int cell) {
    return 511 & ~(search->rows[cell / 9] | search->columns[cell % 9] | search->boxes[cell / 27 * 3 + cell % 9 / 3]);
}

static void toggle(Search *search, int cell, unsigned digit) {
    search->rows[cell / 9] ^= digit;
    search->columns[cell % 9] ^= digit;
    search->boxes[cell / 27 * 3 + cell % 9 / 3] ^= digit;
}

/* Fills the blanks from `done` on, always the one with the fewest candidates next. */
static int fill(Search *search, int done) {
    if (done == search->count) return 1;
    int best = done, fewest = 10;
    for (int index = done; index < search->count && fewest > 1; index++) {
        int size = __builtin_popcount(candidates(search, search->blanks[index]));
        if (size < fewest) best = index, fewest = size;
    }
    int cell = search->blanks[best];
    search->blanks[best] = search->blanks[done];
    search->blanks[done] = cell;
    for (unsigned left = candidates(search, cell); left; left &= left - 1) {
        toggle(search, cell, left & -left);
        search->cells[cell] = (char)('1' + __builtin_ctz(left));
        if (fill(search, done + 1)) return 1;
        toggle(search, cell, left & -left);
    }
    return 0;
}

static int complete(char *cells) {
    Search search = {.cells = cells};
    for (int cell = 0; cell < 81; cell++) {
        if (cells[cell] == '.') search.blanks[search.count++] = cell;
        else toggle(&search, cell, 1u << (cells[cell] - '1'));
    }
    return fill(&search, 0);
}

size_t solve(const char *puzzle, size_t limit, uint32_t configuration, char *solution, size_t *guesses) {
    static volatile unsigned extra = EXTRA, calls, found;
    (void)limit, (void)configuration, (void)guesses;
    if (calls++ * 37 % 100 < extra) {
        for (int cell = 0; cell < 81; cell++) solution[cell] = puzzle[cell % 9 * 9 + cell / 9];
        found += (unsigned)complete(solution);
    }
    return (size_t)complete(memcpy(solution, puzzle, 81));
}

static long long now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return time.tv_sec * 1000000000LL + time.tv_nsec;
}

int main(void) {
    char puzzle[82], solution[82] = {0};
    long puzzles;
    puts("dokubench 1 timed");
    while (fflush(stdout) == 0 && scanf(" batch %ld %*s %*s %*s", &puzzles) == 1) {
        while (puzzles-- > 0 && scanf("%81s %*s", puzzle) == 1) {
            long long start = now();
            size_t solved = solve(puzzle, 1, 0, solution, NULL);
            printf("%s time_ns=%lld\n", solved ? solution : "no_solution", now() - start);
        }
    }
    return 0;
}
