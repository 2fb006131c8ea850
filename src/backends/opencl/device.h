/* An open OpenCL device. */
#ifndef LW_BACKENDS_OPENCL_DEVICE_H
#define LW_BACKENDS_OPENCL_DEVICE_H

#include "backends/bounce.h"
#include "backends/opencl/loader.h"

typedef struct {
    lw_device base;
    cl_device_id id;
    cl_context context;
    int shared_context; /* the number of the device whose context all who open it share, or -1 for the caller's */
    char options[256];
    size_t max_allocation, max_argument_bytes;
    bool is_discrete;
    bool places_buffers;    /* by clCreateBufferNV */
    bool chooses_warp_size; /* its compiler does, for each kernel, so info.warp_size must be checked */
    bool cuts_offsets;      /* its compiler may reduce an offset in a buffer to 32 bits with a sign */
    lw_fault fault;
    lw_bounce_buffer bounce[LW_BOUNCE_BUFFERS];
    lw_bounce_buffer mailbox;
    cl_program last_built; /* from source, so that loading its binary need not build again */
    lw_hash last_binary;
} opencl_device;

static inline opencl_device *opencl_of(lw_device *device) { return (opencl_device *)device; }

/* In describe.c. Fills in all that follows from `id`. */
lw_status lw_cl_describe(opencl_device *opencl);

/* In memory.c */
lw_status lw_cl_allocate(lw_device *device, size_t size, lw_buffer *buffer);
lw_status lw_cl_release(lw_device *device, lw_buffer buffer);
lw_status lw_cl_copy(lw_device *device, lw_copy_job copy);
lw_status lw_cl_copy_within(lw_device *device, lw_location to, lw_location from, size_t size);
lw_status lw_cl_resolve(lw_device *device, lw_location *place, size_t size, lw_use use);
lw_status lw_cl_pin(lw_device *device, cl_command_queue queue, size_t size, lw_bounce_buffer *pinned);
/* A buffer that stays in the host's memory, as far as the driver can be told so. */
lw_status lw_cl_allocate_on_host(lw_device *device, size_t size, lw_buffer *buffer);
void lw_cl_unpin_all(lw_device *device);

/* In kernel.c */
lw_status lw_cl_compile(lw_device *device, const char *source, lw_bytes *output);
lw_status lw_cl_load(lw_device *device, lw_bytes binary, const char *entry, lw_kernel **kernel);
void lw_cl_unload(lw_device *device, lw_kernel *kernel);
lw_status lw_cl_launch(lw_device *device, lw_kernel *kernel, const lw_grid *grid, lw_words arguments);

#endif
