/* lanework precompile: reads records, builds their kernels on all cores, and writes a bundle. */
#include "precompile.h"

#include "core/lock.h"
#include "core/stream.h"
#include "core/text.h"
#include "jit/bundle.h"
#include "jit/file.h"
#include "planner.h"
#include "record/record.h"
#include <errno.h>
#include <fcntl.h>
#include <getopt.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

enum { MAX_TARGETS = 32 };

typedef struct {
    const char *text, *file;
    size_t number;
} line;

typedef struct {
    lw_bundle_entry entry;
    void *binary;
} kernel;

/* All of it lasts until the process ends. */
static struct {
    line *lines;
    kernel *kernels;
    size_t line_count, kernel_count;
    lw_table known; /* lines and keys */
} job;

/* Makes room for one more at the end of a list, unless `key` has been added before. Then `added` is NULL. */
static lw_status add_once(const void *key, size_t key_size, void *list, size_t *count, size_t size, void **added) {
    lw_entry *entry = lw_table_entry(&job.known, key, key_size);
    *added = NULL;
    if (entry && entry->value) return LW_OK;
    char *grown = entry ? reallocarray(*(void **)list, *count + 1, size) : NULL;
    if (!grown) return lw_out_of_memory();
    *(void **)list = grown;
    entry->value = entry;
    *added = grown + (*count)++ * size;
    return LW_OK;
}

static bool is_header(const char *text, const char *header) {
    return strlen(text) + 1 == strlen(header) && lw_starts_with(header, text);
}

/* A bundle starts with its own record. */
static lw_status read_record(const char *path) {
    lw_bytes contents;
    if (!lw_read_named_file(path, &contents)) return lw_refuse("%s: %s", path, strerror(errno));
    char *rest = (char *)contents.data + lw_byte_order_mark_length(contents.data);
    for (size_t number = 1; rest; number++) {
        char *text = strsep(&rest, "\n");
        for (size_t length = strlen(text); length && strchr(" \t\r", text[length - 1]);) text[--length] = 0;
        /* Processes that begin a record together each write its header. */
        if (is_header(text, LW_RECORD_HEADER) || is_header(text, LW_BUNDLE_HEADER)) continue;
        if (number == 1 && strchr(text, '\r') && lw_starts_with(text, "lanework "))
            return lw_refuse("%s has lines that end with a bare CR; save it with LF or CR LF", path);
        if (number == 1)
            return lw_refuse("%s is no record: as UTF-8 text, it must start with the line '%.*s'", path,
                             (int)strlen(LW_RECORD_HEADER) - 1, LW_RECORD_HEADER);
        void *added = NULL;
        if (*text && *text != '#')
            LW_TRY(add_once(text, strlen(text), &job.lines, &job.line_count, sizeof(line), &added));
        if (added) *(line *)added = (line){text, path, number};
    }
    return LW_OK;
}

static lw_status keep(lw_hash key, lw_bytes *binary) {
    void *added;
    lw_lock();
    const lw_status status = add_once(&key, sizeof key, &job.kernels, &job.kernel_count, sizeof(kernel), &added);
    if (added) {
        *(kernel *)added = (kernel){{key, lw_seal_of(key, *binary), 0, binary->size}, binary->data};
        binary->data = NULL;
    }
    lw_unlock();
    return status;
}

static bool build_for(const char *target) {
    _Atomic size_t next = 0;
    atomic_bool has_failed = false;
#pragma omp parallel
    {
        planner plans;
        const line *call = NULL;
        lw_status status = open_planner(&plans, target, keep);
        for (size_t k; status == LW_OK && !has_failed && (k = next++) < job.line_count;) {
            call = &job.lines[k];
            status = plan_call(&plans, call->text);
        }
        if (status != LW_OK && !atomic_exchange(&has_failed, true)) {
            fprintf(stderr, "lanework precompile: %s: ", target);
            if (call) fprintf(stderr, "%s, line %zu: ", call->file, call->number);
            fprintf(stderr, "%s\n", lw_last_error());
        }
        close_planner(&plans);
    }
    return !has_failed;
}

static int by_key(const void *a, const void *b) { return memcmp(a, b, sizeof(lw_hash)); }

/* In the keys' order, so that the same records give the same bytes. */
static void put_bundle(FILE *out) {
    const uint64_t count = job.kernel_count;
    uint64_t offset = 0;
    if (count) qsort(job.kernels, count, sizeof *job.kernels, by_key);
    fputs(LW_BUNDLE_HEADER, out);
    for (size_t k = 0; k < job.line_count; k++) fprintf(out, "%s\n", job.lines[k].text);
    fputc(0, out);
    fwrite(&count, sizeof count, 1, out);
    for (size_t k = 0; k < count; offset += job.kernels[k++].entry.size) {
        job.kernels[k].entry.offset = offset;
        fwrite(&job.kernels[k].entry, sizeof(lw_bundle_entry), 1, out);
    }
    for (size_t k = 0; k < count; k++) fwrite(job.kernels[k].binary, job.kernels[k].entry.size, 1, out);
}

static lw_status write_bundle(const char *path) {
    lw_bytes bundle;
    FILE *out = lw_open_stream(&bundle);
    if (!out) return lw_out_of_memory();
    put_bundle(out);
    const mode_t mask = umask(0);
    umask(mask);
    lw_status status = lw_close_stream(out);
    if (status == LW_OK && bundle.size > LW_MAX_FILE_SIZE)
        status = lw_refuse("the bundle would be past the limit of %d MiB", LW_MAX_FILE_SIZE >> 20);
    if (status == LW_OK && (!lw_write_file(AT_FDCWD, path, bundle.data, bundle.size) || chmod(path, 0666 & ~mask) != 0))
        status = lw_fail(LW_ERROR_DEVICE, "%s: %s", path, strerror(errno));
    if (status == LW_OK)
        printf("%s: %zu kernels for %zu calls, %.1f MiB\n", path, job.kernel_count, job.line_count,
               (double)bundle.size / (1 << 20));
    free(bundle.data);
    return status;
}

/* A slip on the command line must not cost a record, or any other file. */
static lw_status check_output(const char *path) {
    char start[sizeof "lanework bundle"] = {0};
    FILE *existing = fopen(path, "r");
    const bool is_other =
        existing && fread(start, 1, sizeof start - 1, existing) && strcmp(start, "lanework bundle") != 0;
    if (existing) fclose(existing);
    return is_other ? lw_refuse("%s exists and is not a bundle, so it is left as it is", path) : LW_OK;
}

static int fail(void) {
    fprintf(stderr, "lanework precompile: %s\n", lw_last_error());
    return 1;
}

int precompile(int argc, char **argv) {
    static const struct option options[] = {
        {"target", required_argument, NULL, 't'}, {"output", required_argument, NULL, 'o'}, {NULL, 0, NULL, 0}};
    const char *targets[MAX_TARGETS], *output = NULL;
    int target_count = 0;
    for (int option; (option = getopt_long(argc, argv, "t:o:", options, NULL)) != -1;) {
        if (option == 'o')
            output = optarg;
        else if (option == 't' && target_count < MAX_TARGETS)
            targets[target_count++] = optarg;
        else
            return 2;
    }
    if (!output || !target_count || optind == argc) return 2;
    if (check_output(output) != LW_OK) return fail();
    for (int k = optind; k < argc; k++)
        if (read_record(argv[k]) != LW_OK) return fail();
    for (int k = 0; k < target_count; k++)
        if (!build_for(targets[k])) return 1;
    return write_bundle(output) == LW_OK ? 0 : fail();
}
