#include "jit/file.h"

#include "jit/drafts.h"
#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

bool lw_is_private(int file) {
    struct stat status;
    if (fstat(file, &status) == 0 && status.st_uid == geteuid() && !(status.st_mode & (S_IWGRP | S_IWOTH))) return true;
    errno = EPERM;
    return false;
}

bool lw_read_open_file(int file, lw_bytes *contents) {
    struct stat status = {0};
    const bool is_ordinary = fstat(file, &status) == 0 && S_ISREG(status.st_mode) && status.st_size <= LW_MAX_FILE_SIZE;
    errno = is_ordinary ? EIO : S_ISREG(status.st_mode) ? EFBIG : S_ISDIR(status.st_mode) ? EISDIR : ESPIPE;
    const size_t size = is_ordinary ? (size_t)status.st_size : 0;
    char *data = is_ordinary ? malloc(size + 1) : NULL;
    if (!data || pread(file, data, size, 0) != (ssize_t)size) {
        free(data);
        return false;
    }
    data[size] = 0;
    *contents = (lw_bytes){data, size};
    return true;
}

static bool read_file(int folder, const char *name, int flags, bool must_be_private, lw_bytes *contents) {
    const int file = openat(folder, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK | flags);
    if (file < 0) return false;
    const bool is_read = (!must_be_private || lw_is_private(file)) && lw_read_open_file(file, contents);
    close(file);
    return is_read;
}

bool lw_read_file(int folder, const char *name, lw_bytes *contents) {
    return read_file(folder, name, O_NOFOLLOW, false, contents);
}

bool lw_read_private_file(int folder, const char *name, lw_bytes *contents) {
    return read_file(folder, name, O_NOFOLLOW, true, contents);
}

bool lw_read_named_file(const char *path, lw_bytes *contents) { return read_file(AT_FDCWD, path, 0, false, contents); }

bool lw_write_all(int file, const void *data, size_t size) {
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, (const char *)data + done, size - done);
        if (written < 0 && errno != EINTR) return false;
        if (written > 0) done += (size_t)written;
    }
    return true;
}

bool lw_write_file(int folder, const char *name, const void *data, size_t size) {
    lw_draft_name draft;
    if (!lw_name_draft(name, &draft)) return false;
    const int file = openat(folder, draft.text, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0600);
    if (file < 0) return false;
    const bool is_written = lw_write_all(file, data, size);
    if (close(file) == 0 && is_written && renameat(folder, draft.text, folder, name) == 0) return true;
    const int cause = errno;
    unlinkat(folder, draft.text, 0);
    errno = cause;
    return false;
}
