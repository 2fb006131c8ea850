/* Launches the block exchange of docs/kernels.md, on a tile that ends within a thread's items. */
#include <lanework.h>

enum { THREADS = 128, ITEMS = 8, COUNT = 1003 };

int main(int argc, char **argv) {
    float tile[COUNT], sums[THREADS], expected[THREADS] = {0};
    for (int i = 0; i < COUNT; i++) expected[i / ITEMS] += tile[i] = (float)i;

    lw_context *ctx;
    if (argc != 2 || lw_open(NULL, &ctx) ||
        lw_launch(ctx, argv[1], "row_sums", (lw_dim3){.x = 1}, (lw_dim3){.x = THREADS},
                  LW_ARGS(LW_HOST(tile, COUNT), LW_HOST(sums, THREADS), COUNT)))
        return 1;
    int wrong = 0;
    for (int i = 0; i < THREADS; i++) wrong += sums[i] != expected[i];
    return lw_close(ctx) || wrong;
}
