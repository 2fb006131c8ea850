#include "jit/kernel_cache.h"

#include "core/log.h"
#include "jit/cache_folder.h"
#include "jit/diagnostics.h"
#include "jit/disk_cache.h"
#include "jit/file.h"
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static lw_status dump_source(const lw_program *program, lw_hash source, const char *ending) {
    const char *folder = secure_getenv("LANEWORK_DUMP");
    if (!folder || !*folder) return LW_OK;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s-%016" PRIx64 ".%s", folder, program->entry.text, source.low, ending);
    if (lw_write_file(AT_FDCWD, path, program->source, program->size)) return LW_OK;
    return lw_fail(LW_ERROR_DEVICE, "LANEWORK_DUMP: cannot write %s: %s", path, strerror(errno));
}

static lw_status build(const lw_context *ctx, const lw_program *program, lw_hash source, lw_kernel **kernel) {
    lw_device *device = ctx->device;
    const double start = lw_now();
    const lw_hash parts[] = {source, device->compiler}, key = lw_hash_of(parts, sizeof parts, 0);
    LW_TRY(lw_forbid_capture(device, "compile or load a kernel; make the same call once before"));
    uint64_t limit;
    LW_TRY(lw_cache_limit(&limit));
    lw_bytes output = {0};
    lw_status status = LW_OK;
    const bool is_cached = lw_disk_cache_read(key, &output);
    if (!is_cached) {
        status = device->backend->compile(device, program->source, &output);
        if (status == LW_ERROR_COMPILE) status = lw_explain_log(program, output.data);
        if (status == LW_OK) lw_disk_cache_write(key, output, limit);
    }
    const lw_status dumped = dump_source(program, source, status == LW_OK ? "c" : "failed");
    if (dumped != LW_OK) status = dumped;
    if (status == LW_OK) status = device->backend->load(device, output, program->entry.text, kernel);
    if (status == LW_OK) lw_log_kernel(ctx, is_cached ? "read" : "compiled", program->entry.text, start);
    free(output.data);
    return status;
}

static lw_status find_by_source(lw_context *ctx, lw_program *program, void **found) {
    LW_TRY(lw_program_end(program));
    const lw_hash source = lw_hash_of(program->source, program->size, 0);
    lw_entry *entry = lw_table_entry(&ctx->kernels_by_source, &source, sizeof source);
    if (!entry) return lw_out_of_memory();
    lw_kernel *kernel = entry->value;
    if (!kernel) LW_TRY(build(ctx, program, source, &kernel));
    *found = entry->value = kernel;
    return LW_OK;
}

lw_status lw_find_kernel(const lw_call *call, const lw_recipe *recipe, lw_kernel **kernel) {
    lw_entry *entry = lw_table_entry(&call->ctx->kernels_by_call, recipe->key, recipe->key_size);
    if (!entry) return lw_out_of_memory();
    if (!entry->value) {
        lw_program program;
        LW_TRY(lw_program_begin(&program, call, recipe->entry, recipe->has_flat_blocks));
        recipe->generate(&program, recipe->job);
        const lw_status status = find_by_source(call->ctx, &program, &entry->value);
        lw_program_free(&program);
        LW_TRY(status);
    }
    *kernel = entry->value;
    return LW_OK;
}
