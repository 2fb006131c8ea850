/* The caller's own queues and buffers. */
#include "opencl_support.h"

#include <pthread.h>
#include <unistd.h>

static own_queue own;
static lw_context *adopted;

static int adopt(__attribute__((unused)) void **state) {
    own = make_queue(0);
    return lw_adopt("opencl", own.queue, &adopted);
}

static int give_back(__attribute__((unused)) void **state) {
    const lw_status status = lw_close(adopted);
    release_queue(own);
    return status;
}

static cl_mem part_of(cl_mem whole, cl_mem_flags flags, size_t origin, size_t size) {
    cl_mem part =
        clCreateSubBuffer(whole, flags, CL_BUFFER_CREATE_TYPE_REGION, &(cl_buffer_region){origin, size}, NULL);
    assert_non_null(part);
    return part;
}

TEST(calls_keep_their_place_in_the_callers_queue) {
    assert_ptr_equal(lw_stream(adopted), own.queue);
    const int given[] = {1, 2, 3, 4, 5};
    int got[5];
    cl_mem buffer = make_buffer(own, CL_MEM_READ_WRITE, sizeof given, NULL);
    cl_event gate = clCreateUserEvent(own.context, NULL);
    const lw_array middle = lw_wrap_cl_mem(LW_I32, buffer, 4, 3);
    OK(lw_transform(adopted, middle, middle, LW_FN("10 * x")));
    OK(lw_wait(adopted));
    /* The warm call returns while the queue is held up, and then sees what was written before it. */
    CL_OK(clEnqueueWriteBuffer(own.queue, buffer, CL_FALSE, 0, sizeof given, given, 1, &gate, NULL));
    OK(lw_transform(adopted, middle, middle, LW_FN("10 * x")));
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    read_buffer(own, buffer, sizeof got, got);
    HOLDS(got, int, 1, 20, 30, 40, 5);
    CL_OK(clReleaseEvent(gate));
    CL_OK(clReleaseMemObject(buffer));
}

static void *open_soon(void *gate) {
    usleep(50000);
    CL_OK(clSetUserEventStatus(gate, CL_COMPLETE));
    return NULL;
}

TEST(a_host_input_is_read_after_what_the_queue_writes_to_it) {
    int given[] = {1, 2, 3}, items[3] = {0}, sum = -1;
    cl_mem buffer = make_buffer(own, CL_MEM_COPY_HOST_PTR, sizeof given, given);
    OK(lw_reduce(adopted, ALL(items), LW_HOST(&sum, 1), LW_SUM, NULL));
    cl_event gate = clCreateUserEvent(own.context, NULL);
    CL_OK(clEnqueueReadBuffer(own.queue, buffer, CL_FALSE, 0, sizeof items, items, 1, &gate, NULL));
    pthread_t opener;
    assert_int_equal(pthread_create(&opener, NULL, open_soon, gate), 0);
    OK(lw_reduce(adopted, ALL(items), LW_HOST(&sum, 1), LW_SUM, NULL));
    assert_int_equal(pthread_join(opener, NULL), 0);
    assert_int_equal(sum, 6);
    CL_OK(clReleaseEvent(gate));
    CL_OK(clReleaseMemObject(buffer));
}

TEST(a_count_may_lie_where_the_host_cannot_read) {
    int kept[] = {7, 7, 7};
    cl_mem count = make_buffer(own, CL_MEM_HOST_NO_ACCESS, sizeof(int), NULL);
    OK(lw_select(adopted, lw_indices(3), ALL(kept), lw_wrap_cl_mem(LW_I32, count, 0, 1), LW_FN("x > 0"), NULL));
    HOLDS(kept, int, 1, 2, 7);
    CL_OK(clReleaseMemObject(count));
}

TEST(the_caller_can_use_an_allocated_array) {
    lw_array array;
    uint64_t offset;
    int16_t got[2];
    OK(lw_alloc(adopted, LW_I16, 9, &array));
    OK(lw_sequence(adopted, array, LW_VALUE(0), LW_VALUE(3)));
    cl_mem buffer = lw_cl_mem(lw_slice(array, 7, 2), &offset);
    CL_OK(clEnqueueReadBuffer(own.queue, buffer, CL_TRUE, offset, sizeof got, got, 0, NULL, NULL));
    HOLDS(got, int16_t, 21, 24);
    REFUSED(lw_fill(ctx, array, LW_VALUE(0)), "another OpenCL context");
}

TEST(a_queue_outlives_the_context_and_the_context_a_released_queue) {
    const own_queue brief = make_queue(0);
    lw_context *first, *second;
    int got = 0;
    OK(lw_adopt("opencl", brief.queue, &first));
    OK(lw_close(first));
    OK(lw_adopt(lw_device_of(adopted)->name, brief.queue, &second));
    release_queue(brief);
    OK(lw_fill(second, LW_HOST(&got, 1), LW_VALUE(5)));
    assert_int_equal(got, 5);
    OK(lw_close(second));
}

TEST(sub_buffers_are_parts_of_their_parent) {
    enum { PART = 4096 };
    static uint8_t bytes[3 * PART];
    cl_mem whole = make_buffer(own, CL_MEM_COPY_HOST_PTR, sizeof bytes, bytes), middle = part_of(whole, 0, PART, PART);
    const lw_array all = lw_wrap_cl_mem(LW_U8, whole, 0, sizeof bytes),
                   part = lw_wrap_cl_mem(LW_U8, middle, 3, PART - 3);
    OK(lw_fill(adopted, part, LW_VALUE(7)));
    OK(lw_transform(adopted, lw_slice(all, PART + 3, PART - 3), part, LW_FN("x + 1")));
    REFUSED(lw_copy(adopted, lw_slice(all, PART, PART - 3), part), "output overlaps input");
    REFUSED(lw_fill(adopted, lw_wrap_cl_mem(LW_U8, middle, 1, PART), LW_VALUE(1)),
            "do not lie within its cl_mem of 4096");
    read_buffer(own, whole, sizeof bytes, bytes);
    for (int k = 0; k < 3 * PART; k++) assert_int_equal(bytes[k], k >= PART + 3 && k < 2 * PART ? 8 : 0);
    CL_OK(clReleaseMemObject(middle));
    CL_OK(clReleaseMemObject(whole));
}

TEST(unusable_buffers_are_refused) {
    _Alignas(16) static int host[9] = {1, 2, 3, 4};
    cl_mem buffers[] = {make_buffer(own, CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, 16, host),
                        make_buffer(own, CL_MEM_WRITE_ONLY, 16, NULL),
                        make_buffer(own, CL_MEM_USE_HOST_PTR, 16, host + 5)};
    const lw_array input = lw_wrap_cl_mem(LW_I32, buffers[0], 0, 4), output = lw_wrap_cl_mem(LW_I32, buffers[1], 0, 4);
    int got[4];
    OK(lw_transform(adopted, input, output, LW_FN("x + table[0]", LW_AS(table, input))));
    REFUSED(lw_fill(adopted, input, LW_VALUE(0)), "output: its cl_mem is CL_MEM_READ_ONLY");
    REFUSED(lw_replace(adopted, output, LW_VALUE(2), LW_VALUE(0)), "CL_MEM_WRITE_ONLY");
    REFUSED(lw_fill(adopted, lw_wrap_cl_mem(LW_I32, buffers[2], 0, 4), LW_VALUE(0)), "not aligned to 16 bytes");
    REFUSED(lw_fill(ctx, output, LW_VALUE(0)), "another OpenCL context");
    REFUSED(lw_fill(adopted, lw_wrap_cl_mem(LW_I32, buffers[1], 2, 1), LW_VALUE(0)), "offset 0x2 is not aligned");
    REFUSED(lw_fill(adopted, lw_wrap_cl_mem(LW_I32, NULL, 0, 1), LW_VALUE(0)), "its buffer is NULL");
    OK(lw_fill(adopted, lw_wrap_cl_mem(LW_I32, NULL, 0, 0), LW_VALUE(0)));
    read_buffer(own, buffers[1], sizeof got, got);
    HOLDS(got, int, 2, 3, 4, 5);
    for (size_t k = 0; k < sizeof buffers / sizeof(cl_mem); k++) CL_OK(clReleaseMemObject(buffers[k]));
}

TEST(narrow_warps_on_a_cpu_refuse_buffers_of_2_gib) {
    if (device()->is_gpu || !device()->has_independent_warps || warp_size() != 8) skip();
    const size_t size = (size_t)1 << 31;
    lw_array array;
    FAILS(lw_alloc(adopted, LW_U8, size, &array), LW_ERROR_MEMORY, "unset LANEWORK_WARP_SIZE");
    cl_mem buffer = make_buffer(own, CL_MEM_READ_WRITE, size + 4096, NULL), part = part_of(buffer, 0, size, 4096);
    FAILS(lw_fill(adopted, lw_wrap_cl_mem(LW_U8, buffer, 0, size), LW_VALUE(1)), LW_ERROR_MEMORY, "under 2 GiB");
    FAILS(lw_fill(adopted, lw_wrap_cl_mem(LW_U8, part, 0, 1), LW_VALUE(1)), LW_ERROR_MEMORY, "under 2 GiB");
    OK(lw_fill(adopted, lw_wrap_cl_mem(LW_U8, buffer, size - 100, 99), LW_VALUE(1)));
    CL_OK(clReleaseMemObject(part));
    CL_OK(clReleaseMemObject(buffer));
}

TEST(unusable_queues_are_refused) {
    const own_queue unordered = make_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
    lw_context *none = ctx;
    REFUSED(lw_adopt("opencl", unordered.queue, &none), "must be in-order");
    assert_null(none);
    REFUSED(lw_adopt("opencl", NULL, &none), "stream is NULL");
    REFUSED(lw_adopt("opencl:99", own.queue, &none), "not opencl:99");
    REFUSED(lw_adopt("cpu", own.queue, &none), "cpu has no streams");
    REFUSED(lw_adopt(NULL, own.queue, &none), "name is NULL");
    release_queue(unordered);
}

TEST(opencl_numbers_describe_the_block_that_was_asked_for) {
    const char *source =
        "__kernel void place(__global uint *out) {\n"
        "    out[get_global_id(1) * get_global_size(0) + get_global_id(0)] = 10 * get_local_id(1) + get_local_id(0);\n"
        "}";
    uint32_t out[16];
    OK(lw_launch(ctx, source, "place", (lw_dim3){2, 2, 1}, (lw_dim3){2, 2, 1}, LW_ARGS(ALL(out))));
    HOLDS(out, uint32_t, 0, 1, 0, 1, 10, 11, 10, 11, 0, 1, 0, 1, 10, 11, 10, 11);
}

#define ADOPTED(name) cmocka_unit_test_setup_teardown(name, adopt, give_back)
SUITE(ADOPTED(calls_keep_their_place_in_the_callers_queue), ADOPTED(the_caller_can_use_an_allocated_array),
      ADOPTED(a_host_input_is_read_after_what_the_queue_writes_to_it),
      ADOPTED(a_count_may_lie_where_the_host_cannot_read),
      ADOPTED(a_queue_outlives_the_context_and_the_context_a_released_queue),
      ADOPTED(sub_buffers_are_parts_of_their_parent), ADOPTED(unusable_buffers_are_refused),
      ADOPTED(narrow_warps_on_a_cpu_refuse_buffers_of_2_gib), ADOPTED(unusable_queues_are_refused),
      T(opencl_numbers_describe_the_block_that_was_asked_for))
