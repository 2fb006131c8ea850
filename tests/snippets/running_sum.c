/* Launches the scan of docs/kernels.md, on two tiles and a part of one. */
#include <lanework.h>

enum { COUNT = 2500 };

int main(int argc, char **argv) {
    float input[COUNT], output[COUNT], sum = 0;
    for (int i = 0; i < COUNT; i++) input[i] = (float)(i % 7);

    lw_context *ctx;
    if (argc != 2 || lw_open(NULL, &ctx) ||
        lw_launch(ctx, argv[1], "running_sum", (lw_dim3){.x = 1}, (lw_dim3){.x = 128},
                  LW_ARGS(LW_HOST(input, COUNT), LW_HOST(output, COUNT), COUNT)))
        return 1;
    int wrong = 0;
    for (int i = 0; i < COUNT; i++) wrong += output[i] != (sum += input[i]);
    return lw_close(ctx) || wrong;
}
