/* A claim is a lock on the key's byte of one empty file, so it ends with its process and leaves nothing behind. */
#include "jit/cache_claim.h"

#include "core/lock.h"
#include "core/tuning.h"
#include "jit/cache_folder.h"
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <time.h>
#include <unistd.h>

static lw_cache_claim *held;

/* A child that kept these files open would keep the claims alive after its parent has ended. */
static void drop_parents_claims(void) {
    for (; held; held = held->next) close(held->file);
}

__attribute__((constructor)) static void watch_forks(void) { pthread_atfork(NULL, NULL, drop_parents_claims); }

static bool open_claim(int folder, lw_cache_claim *claim) {
    lw_hold_off_forks();
    claim->file = openat(folder, ".claims", O_RDWR | O_CREAT | O_NOFOLLOW | O_CLOEXEC, 0600);
    if (claim->file >= 0) {
        lw_lock();
        *claim = (lw_cache_claim){held, &held, claim->file};
        if (held) held->link = &claim->next;
        held = claim;
        lw_unlock();
    }
    lw_allow_forks();
    return claim->file >= 0;
}

/* It polls, since the holder may be stopped in a debugger for good. */
static void await_unlocking(int file, struct flock byte) {
    for (unsigned waited = 0; waited < LW_CLAIM_PATIENCE_MS; waited += LW_CLAIM_POLL_MS) {
        struct flock holder = byte;
        if (fcntl(file, F_OFD_GETLK, &holder) != 0 || holder.l_type == F_UNLCK) return;
        nanosleep(&(struct timespec){.tv_nsec = LW_CLAIM_POLL_MS * 1000000L}, NULL);
    }
}

void lw_claim_cache_entry(lw_hash key, lw_cache_claim *claim) {
    const int folder = lw_open_cache(true);
    if (folder < 0) return;
    const bool is_open = open_claim(folder, claim);
    close(folder);
    /* NFS may have only 31 bits for the place. */
    const struct flock byte = {.l_type = F_WRLCK, .l_start = (off_t)(key.low % INT32_MAX), .l_len = 1};
    if (is_open && fcntl(claim->file, F_OFD_SETLK, &byte) != 0 && (errno == EAGAIN || errno == EACCES))
        await_unlocking(claim->file, byte);
}

void lw_give_up_claim(lw_cache_claim *claim) {
    lw_lock();
    const bool is_open = claim->link;
    if (is_open) *claim->link = claim->next;
    if (claim->next) claim->next->link = claim->link;
    lw_unlock();
    if (!is_open) return;
    /* Closing is not enough if another thread is just starting a process. */
    fcntl(claim->file, F_OFD_SETLK, &(struct flock){.l_type = F_UNLCK});
    close(claim->file);
}
