#include "jit/kernel_cache.h"

#include "core/c_locale.h"
#include "core/log.h"
#include "jit/bundle.h"
#include "jit/cache_claim.h"
#include "jit/cache_folder.h"
#include "jit/diagnostics.h"
#include "jit/disk_cache.h"
#include "jit/file.h"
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
    if (lw_write_file(AT_FDCWD, path, program->source.data, program->source.size)) return LW_OK;
    return lw_fail_by_errno(LW_ERROR_DEVICE, "LANEWORK_DUMP: cannot write %s", path);
}

/* The library's own kernels would not have the user's options. */
static lw_status unbundle(const lw_context *ctx, lw_hash source, lw_bytes *binary) {
    const char *options = secure_getenv("LANEWORK_CFLAGS");
    LW_TRY(lw_within("LANEWORK_BUNDLE", lw_search_bundle(ctx->bundle, ctx->device, source, binary)));
    return binary->data || (options && *options) ? LW_OK
                                                 : lw_search_bundle(lw_built_in_bundle, ctx->device, source, binary);
}

static lw_status find_compiler(const lw_context *ctx) {
    lw_device *device = ctx->device;
    const lw_status status = device->backend->find_compiler ? device->backend->find_compiler(device) : LW_OK;
    if (status != LW_ERROR_UNAVAILABLE) return status;
    return lw_fail(status, "%s has no kernel for this call%s%s, and %s",
                   ctx->bundle.size ? "the bundle" : "the library", device->targets[0] ? " on " : "",
                   device->targets[0] ? device->targets[0] : "", lw_last_error());
}

static lw_status read_or_compile(const lw_context *ctx, const lw_program *program, lw_hash source, lw_bytes *binary,
                                 const char **how) {
    lw_device *device = ctx->device;
    uint64_t limit;
    LW_TRY(lw_cache_limit(&limit));
    LW_TRY(find_compiler(ctx));
    const lw_hash parts[] = {source, device->compiler}, key = lw_hash_of(parts, sizeof parts, 0);
    *how = "read";
    if (lw_disk_cache_read(key, binary)) return LW_OK;
    lw_cache_claim claim = {0};
    if (limit) lw_claim_cache_entry(key, &claim);
    lw_status status = LW_OK;
    if (!lw_disk_cache_read(key, binary)) {
        *how = "compiled";
        status = device->backend->compile(device, program->source.data, binary);
        if (status == LW_OK) lw_disk_cache_write(key, *binary, limit);
    }
    lw_give_up_claim(&claim);
    return status == LW_ERROR_COMPILE ? lw_explain_log(program, binary->data) : status;
}

static lw_status load(lw_context *ctx, const lw_program *program, lw_hash source, lw_bytes *binary,
                      lw_kernel **kernel) {
    if (!ctx->keeper) return ctx->device->backend->load(ctx->device, *binary, program->entry.text, kernel);
    /* An imagined device launches nothing, so any address stands for the kernel. */
    *kernel = (lw_kernel *)ctx;
    return ctx->keeper(lw_bundle_key(source, ctx->device->targets[0]), binary);
}

static lw_status build(lw_context *ctx, const lw_program *program, lw_hash source, lw_kernel **kernel) {
    LW_TRY(lw_forbid_capture(ctx->device, "compile or load a kernel; make the same call once before"));
    const double start = lw_now();
    const char *how = "unbundled";
    lw_bytes binary = {0};
    lw_status status = unbundle(ctx, source, &binary);
    if (status == LW_OK && !binary.data) status = read_or_compile(ctx, program, source, &binary, &how);
    const lw_status dumped = dump_source(program, source, status == LW_OK ? "c" : "failed");
    if (dumped != LW_OK) status = dumped;
    if (status == LW_OK) status = load(ctx, program, source, &binary, kernel);
    if (status == LW_OK) lw_log_kernel(ctx, how, program->entry.text, start);
    free(binary.data);
    return status;
}

static lw_status find_by_source(lw_context *ctx, lw_program *program, void **found) {
    LW_TRY(lw_program_end(program));
    const lw_hash source = lw_hash_of(program->source.data, program->source.size, 0);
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
        /* A driver's compiler and loader run in this process, and read and write numbers. */
        const locale_t outer = lw_enter_c_locale();
        const lw_status status = find_by_source(call->ctx, &program, &entry->value);
        lw_leave_c_locale(outer);
        lw_program_free(&program);
        LW_TRY(status);
    }
    *kernel = entry->value;
    return LW_OK;
}
