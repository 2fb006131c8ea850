/* The same kernel with the header alone and no Lanework library:
 *     nvcc -Iinclude examples/heat_cuda_hip.cu
 *     hipcc -Iinclude examples/heat_cuda_hip.cu */
#if defined(__HIP__)
#include <hip/hip_runtime.h>
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

#include "heat_kernel.h"
#include "heat_problem.h"

static void check(GPU(Error_t) error) {
    if (error == GPU(Success)) return;
    fprintf(stderr, "%s\n", GPU(GetErrorString)(error));
    exit(1);
}

int main(void) {
    static double u[POINTS];
    for (int i = 0; i < POINTS; i++) u[i] = start_at(i);

    double *fields[2];
    for (int k = 0; k < 2; k++) check(GPU(Malloc)(&fields[k], sizeof u));
    check(GPU(Memcpy)(fields[0], u, sizeof u, GPU(MemcpyDefault)));
    for (int step = 0; step < STEPS; step++)
        heat_step<<<BLOCKS, THREADS>>>(fields[step % 2], fields[1 - step % 2], POINTS, rate);
    check(GPU(GetLastError)());
    check(GPU(Memcpy)(u, fields[STEPS % 2], sizeof u, GPU(MemcpyDefault)));
    for (int k = 0; k < 2; k++) check(GPU(Free)(fields[k]));
    return judge(u);
}
