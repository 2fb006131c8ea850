/* Launches the block sort of docs/kernels.md, on a partial tile whose keys repeat. */
#include <lanework.h>

enum { COUNT = 800, KINDS = 10, EACH = COUNT / KINDS };

int main(int argc, char **argv) {
    float keys[COUNT];
    int values[COUNT];
    for (int i = 0; i < COUNT; i++) keys[i] = (float)(i % KINDS), values[i] = i;

    lw_context *ctx;
    if (argc != 2 || lw_open(NULL, &ctx) ||
        lw_launch(ctx, argv[1], "sort_tile", (lw_dim3){.x = 1}, (lw_dim3){.x = 128},
                  LW_ARGS(LW_HOST(keys, COUNT), LW_HOST(values, COUNT), COUNT)))
        return 1;
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) {
        const int key = i / EACH;
        wrong += keys[i] != (float)key || values[i] != i % EACH * KINDS + key;
    }
    return lw_close(ctx) || wrong;
}
