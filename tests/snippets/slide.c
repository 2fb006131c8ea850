/* Builds and launches the kernel for Intel's sub-groups in docs/opencl.md, with the options given there. */
#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <lanework.h>
#include <stdio.h>

enum { THREADS = 64, OUTPUTS = 4 * THREADS, INPUTS = 4 * (THREADS + 16), SHIFT = 4 * 3 };

int main(int argc, char **argv) {
    lw_context *ctx;
    lw_array in, out;
    float results[OUTPUTS];
    if (argc != 2 || lw_open(NULL, &ctx) || lw_alloc(ctx, LW_F32, INPUTS, &in) ||
        lw_alloc(ctx, LW_F32, OUTPUTS, &out) || lw_copy(ctx, lw_indices(INPUTS), in))
        return 1;

    cl_command_queue queue = lw_stream(ctx);
    cl_context context;
    cl_device_id device;
    if (clGetCommandQueueInfo(queue, CL_QUEUE_CONTEXT, sizeof(cl_context), &context, NULL) ||
        clGetCommandQueueInfo(queue, CL_QUEUE_DEVICE, sizeof(cl_device_id), &device, NULL))
        return 1;
    cl_program program = clCreateProgramWithSource(context, 1, (const char *[]){argv[1]}, NULL, NULL);
    if (clBuildProgram(program, 1, &device, "-I PREFIX/include -DLW_SUB_GROUP_SIZE=16", NULL, NULL)) {
        static char log[1 << 16];
        clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL);
        return fputs(log, stderr), 1;
    }

    cl_kernel kernel = clCreateKernel(program, "slide", NULL);
    cl_mem buffers[] = {lw_cl_mem(in, NULL), lw_cl_mem(out, NULL)};
    const size_t threads = THREADS;
    if (clSetKernelArg(kernel, 0, sizeof(cl_mem), &buffers[0]) ||
        clSetKernelArg(kernel, 1, sizeof(cl_mem), &buffers[1]) ||
        clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &threads, &threads, 0, NULL, NULL) ||
        lw_copy(ctx, out, LW_HOST(results, OUTPUTS)))
        return 1;
    int wrong = 0;
    for (int i = 0; i < OUTPUTS; i++) wrong += results[i] != (float)(i + SHIFT);
    return clReleaseKernel(kernel) || clReleaseProgram(program) || lw_close(ctx) || wrong;
}
