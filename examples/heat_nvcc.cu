/* The same kernel with the header alone and no Lanework library: nvcc -Iinclude examples/heat_nvcc.cu */
#include "heat_kernel.h"
#include "heat_problem.h"

static void check(cudaError_t error) {
    if (error == cudaSuccess) return;
    fprintf(stderr, "%s\n", cudaGetErrorString(error));
    exit(1);
}

int main(void) {
    static double u[POINTS];
    for (int i = 0; i < POINTS; i++) u[i] = start_at(i);

    double *fields[2];
    for (int k = 0; k < 2; k++) check(cudaMalloc(&fields[k], sizeof u));
    check(cudaMemcpy(fields[0], u, sizeof u, cudaMemcpyDefault));
    for (int step = 0; step < STEPS; step++)
        heat_step<<<BLOCKS, THREADS>>>(fields[step % 2], fields[1 - step % 2], POINTS, rate);
    check(cudaGetLastError());
    check(cudaMemcpy(u, fields[STEPS % 2], sizeof u, cudaMemcpyDefault));
    for (int k = 0; k < 2; k++) check(cudaFree(fields[k]));
    return judge(u);
}
