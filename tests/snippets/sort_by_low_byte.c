/* Launches the radix ranks of docs/kernels.md. Each key is its own place, so the order of equal bytes shows. */
#include <lanework.h>

enum { DIGITS = 256, EACH = 8, COUNT = DIGITS * EACH };

int main(int argc, char **argv) {
    lw_u32 keys[COUNT];
    for (lw_u32 i = 0; i < COUNT; i++) keys[i] = i;

    lw_context *ctx;
    if (argc != 2 || lw_open(NULL, &ctx) ||
        lw_launch(ctx, argv[1], "sort_by_low_byte", (lw_dim3){.x = 1}, (lw_dim3){.x = 256},
                  LW_ARGS(LW_HOST(keys, COUNT))))
        return 1;
    int wrong = 0;
    for (lw_u32 i = 0; i < COUNT; i++) wrong += keys[i] != i % EACH * DIGITS + i / EACH;
    return lw_close(ctx) || wrong;
}
