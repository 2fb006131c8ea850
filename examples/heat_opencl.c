/* The same kernel in a plain OpenCL program, with the header alone. Run it from the repository's root:
 *     cc examples/heat_opencl.c -lOpenCL -lm && ./a.out */
#define CL_TARGET_OPENCL_VERSION 120
#include "heat_problem.h"
#include <CL/cl.h>
#include <stdlib.h>

static void check(cl_int error) {
    if (error == CL_SUCCESS) return;
    fprintf(stderr, "OpenCL error %d\n", error);
    exit(1);
}

static cl_kernel build(cl_context context, cl_device_id device) {
    const char *source = "#include \"heat_kernel.h\"";
    /* An AMD GPU with wavefronts of 64 needs that size here, or none. */
    const char *options = "-I include -I examples -DLW_WARP_SIZE=32";
    cl_int error;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &error);
    check(error);
    if (clBuildProgram(program, 1, &device, options, NULL, NULL) != CL_SUCCESS) {
        static char log[1 << 16];
        check(clGetProgramBuildInfo(program, device, CL_PROGRAM_BUILD_LOG, sizeof log, log, NULL));
        fputs(log, stderr);
    }
    cl_kernel kernel = clCreateKernel(program, "heat_step", &error);
    check(error);
    check(clReleaseProgram(program));
    return kernel;
}

int main(void) {
    static double u[POINTS];
    for (int i = 0; i < POINTS; i++) u[i] = start_at(i);

    cl_platform_id platform;
    cl_device_id device;
    cl_int error;
    check(clGetPlatformIDs(1, &platform, NULL));
    check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_DEFAULT, 1, &device, NULL));
    cl_context context = clCreateContext(NULL, 1, &device, NULL, NULL, &error);
    check(error);
    cl_command_queue queue = clCreateCommandQueue(context, device, 0, &error);
    check(error);
    cl_mem fields[2];
    for (int k = 0; k < 2; k++) {
        fields[k] = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, sizeof u, u, &error);
        check(error);
    }

    cl_kernel kernel = build(context, device);
    const cl_long points = POINTS;
    const size_t block = THREADS, grid = (size_t)BLOCKS * THREADS;
    check(clSetKernelArg(kernel, 2, sizeof points, &points));
    check(clSetKernelArg(kernel, 3, sizeof rate, &rate));
    for (int step = 0; step < STEPS; step++) {
        for (cl_uint k = 0; k < 2; k++) check(clSetKernelArg(kernel, k, sizeof(cl_mem), &fields[(step + k) % 2]));
        check(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &grid, &block, 0, NULL, NULL));
    }
    check(clEnqueueReadBuffer(queue, fields[STEPS % 2], CL_TRUE, 0, sizeof u, u, 0, NULL, NULL));

    for (int k = 0; k < 2; k++) check(clReleaseMemObject(fields[k]));
    check(clReleaseKernel(kernel));
    check(clReleaseCommandQueue(queue));
    check(clReleaseContext(context));
    return judge(u);
}
