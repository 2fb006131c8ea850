/* Assembles the stiffness matrix of a bar. Each element adds four triplets, in no useful order and with repeats, and
 * they become compressed sparse rows. */
#include "check.h"

enum { NODES = 6, TRIPLETS = 4 * (NODES - 1) };

int main(void) {
    lw_context *ctx;
    lw_array row, column, entry;
    check(lw_open(NULL, &ctx));
    check(lw_alloc(ctx, LW_I32, TRIPLETS, &row));
    check(lw_alloc(ctx, LW_I32, TRIPLETS, &column));
    check(lw_alloc(ctx, LW_F64, TRIPLETS, &entry));

    /* The elements come from the far end first. */
    const int last = NODES - 2;
    check(lw_for_each(ctx, TRIPLETS,
                      LW_FN("{ const int element = last - i / 4;"
                            "  row[i] = element + i % 2; column[i] = element + i / 2 % 2;"
                            "  entry[i] = row[i] == column[i] ? 1 : -1; }",
                            last, row, column, entry)));

    /* The sort is stable, so repeated entries are added in the same order on every run. */
    const lw_array place = LW_ZIP(row, column);
    int count, starts[NODES + 1], columns[TRIPLETS];
    double entries[TRIPLETS];
    check(lw_sort(ctx, place, place, &(lw_sort_options){.values = entry, .values_out = entry}));
    check(lw_reduce_by_key(ctx, place, entry, place, LW_HOST(entries, TRIPLETS), LW_HOST(&count, 1), LW_SUM, NULL));
    check(lw_lower_bound(ctx, lw_slice(row, 0, count), lw_indices(NODES + 1), LW_HOST(starts, NODES + 1), NULL));
    check(lw_copy(ctx, column, LW_HOST(columns, TRIPLETS)));
    check(lw_close(ctx));

    bool is_right = count == 3 * NODES - 2 && starts[NODES] == count;
    for (int node = 0; node < NODES; node++) {
        const double diagonal = node == 0 || node == NODES - 1 ? 1 : 2;
        printf("Row %d:", node);
        for (int k = starts[node]; k < starts[node + 1]; k++) {
            printf(" %g in column %d%s", entries[k], columns[k], k + 1 < starts[node + 1] ? "," : "\n");
            is_right &= columns[k] == node - (node > 0) + k - starts[node];
            is_right &= entries[k] == (columns[k] == node ? diagonal : -1);
        }
    }
    return !is_right;
}
