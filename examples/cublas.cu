/* Lanework and cuBLAS on one stream and the same buffers: a layer's scores, cut off at zero, and the best two. The
 * steps are captured in a CUDA graph, which then runs on new input.
 *
 *     nvcc cublas.cu -lcublas $(pkg-config --cflags --libs-only-L lanework) -llanework */
#include "check.h"
#include <cublas_v2.h>
#include <string.h>

enum { ROWS = 4, COLUMNS = 2, BEST = 2 };

static void check_cuda(int status) {
    if (!status) return;
    fprintf(stderr, "CUDA or cuBLAS failed with %d\n", status);
    exit(1);
}

/* Lanework's scratch memory comes from wherever the program's does. */
static void *allocate(void *, size_t size, void *stream) {
    void *memory;
    return cudaMallocAsync(&memory, size, (cudaStream_t)stream) == cudaSuccess ? memory : NULL;
}

static void release(void *, void *memory, size_t, void *stream) {
    check_cuda(cudaFreeAsync(memory, (cudaStream_t)stream));
}

struct layer {
    float weights[COLUMNS][ROWS], input[COLUMNS], scores[ROWS], best[BEST];
};

static void run(cublasHandle_t blas, lw_context *ctx, layer *on) {
    const float one = 1, zero = 0;
    const lw_array scores = lw_wrap(LW_F32, on->scores, ROWS);
    check_cuda(
        cublasSgemv(blas, CUBLAS_OP_N, ROWS, COLUMNS, &one, on->weights[0], ROWS, on->input, 1, &zero, on->scores, 1));
    check(lw_replace_if(ctx, scores, LW_FN("x < 0"), LW_VALUE(0)));
    check(lw_top_k(ctx, scores, lw_wrap(LW_F32, on->best, BEST), NULL));
}

int main() {
    cudaStream_t stream;
    cublasHandle_t blas;
    lw_context *ctx;
    const lw_allocator allocator = {allocate, release, NULL};
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    check_cuda(cublasCreate(&blas));
    check_cuda(cublasSetStream(blas, stream));
    check(lw_adopt("cuda", stream, &ctx));
    check(lw_set_allocator(ctx, &allocator));

    layer host = {{{1, -2, 3, 0}, {2, -1, -4, 5}}, {1, 0}, {}, {}}, *device;
    check_cuda(cudaMalloc(&device, sizeof host));
    check_cuda(cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyDefault, stream));

    /* The first run compiles and allocates, which a captured one may not. */
    cudaGraph_t graph;
    cudaGraphExec_t runnable;
    run(blas, ctx, device);
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    run(blas, ctx, device);
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiate(&runnable, graph, 0));

    host.input[1] = 2;
    check_cuda(cudaMemcpyAsync(device, &host, sizeof host, cudaMemcpyDefault, stream));
    check_cuda(cudaGraphLaunch(runnable, stream));
    check_cuda(cudaMemcpyAsync(&host, device, sizeof host, cudaMemcpyDefault, stream));
    check(lw_wait(ctx));
    printf("The best scores are %g and %g.\n", host.best[0], host.best[1]);

    check_cuda(cudaGraphExecDestroy(runnable));
    check_cuda(cudaGraphDestroy(graph));
    check(lw_close(ctx));
    check_cuda(cudaFree(device));
    check_cuda(cublasDestroy(blas));
    check_cuda(cudaStreamDestroy(stream));
    const float scores[ROWS] = {5, 0, 0, 10}, best[BEST] = {10, 5};
    return memcmp(host.scores, scores, sizeof scores) || memcmp(host.best, best, sizeof best);
}
