#include "backends/host/fibers.h"

#include "backends/host/fiber_switch.h"
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

enum {
    /* More than a GPU gives a thread. The odd end spreads the stacks' tops over the cache. */
    STACK_SIZE = 576 * 1024 + 320,
    MAX_IDLE_POLLS = 1 << 24
};

typedef struct {
    lw_fiber visible; /* first, so that the kernel's pointer leads back here */
    lw_scheduler *scheduler;
    lw_place place;            /* without a context until it starts */
    const lw_meeting *meeting; /* while it waits */
    uint64_t outcome;
    bool has_ended;
} thread;

struct lw_scheduler {
    const lw_fiber_launch *launch;
    lw_fiber_block block;
    lw_place home;
    uint32_t count, ready_begin, ready_end, free_count, stack_count, at_barrier, shared_bytes;
    char *stacks;
    thread threads[LW_MAX_FIBERS];
    uint16_t ready[LW_MAX_FIBERS], free_stacks[LW_MAX_FIBERS];
    /* Arrivals at each group: the groups of all widths over the block's threads form a binary heap. */
    uint8_t arrivals[2 * LW_MAX_FIBERS];
    void *exact_shared; /* as large as was asked, so that sanitizers see an overrun; without it, the spare serves */
    _Alignas(16) char spare_shared[LW_MAX_SHARED_BYTES];
};

static uint64_t meet(lw_fiber *visible, const lw_meeting *meeting) {
    thread *self = (thread *)visible;
    self->meeting = meeting;
    lw_switch_to(&self->scheduler->home, NULL, false);
    return self->outcome;
}

static void start_thread(lw_arrival arrival) {
    thread *self = arrival.data;
    lw_scheduler *scheduler = self->scheduler;
    scheduler->home.context = arrival.from;
    LW_ARRIVED(NULL, &scheduler->home);
    scheduler->launch->entry(scheduler->launch->arguments, &self->visible);
    self->has_ended = true;
    lw_switch_to(&scheduler->home, NULL, true);
}

static void make_ready(lw_scheduler *scheduler, uint32_t number) {
    scheduler->threads[number].meeting = NULL;
    scheduler->ready[scheduler->ready_end++ % LW_MAX_FIBERS] = (uint16_t)number;
}

/* Threads that are drawn at random keep abreast, which hides a race that needs one warp to be far ahead of another. So
 * in two blocks of three, a warp runs until it must wait. */
typedef enum { ABREAST, LAST_WARP_LEADS, FIRST_WARP_LEADS, PACES } pace;

static pace pace_of(const lw_scheduler *scheduler) {
    return scheduler->launch->random ? (pace)(scheduler->block.index[0] % PACES) : ABREAST;
}

/* After a poll, some other thread must get its turn. */
static uint32_t take_ready(lw_scheduler *scheduler, bool has_polled) {
    if (pace_of(scheduler) != ABREAST && !has_polled) return scheduler->ready[--scheduler->ready_end % LW_MAX_FIBERS];
    uint16_t *first = &scheduler->ready[scheduler->ready_begin % LW_MAX_FIBERS], *chosen = first;
    if (scheduler->launch->random) {
        const uint64_t skipped =
            lw_random_below(scheduler->launch->random, scheduler->ready_end - scheduler->ready_begin);
        chosen = &scheduler->ready[(scheduler->ready_begin + skipped) % LW_MAX_FIBERS];
    }
    const uint16_t number = *chosen;
    *chosen = *first;
    scheduler->ready_begin++;
    return number;
}

static void resume(lw_scheduler *scheduler, thread *next) {
    if (!next->place.context) {
        char *stack = scheduler->stacks + (size_t)scheduler->free_stacks[--scheduler->free_count] * STACK_SIZE;
        next->place = (lw_place){make_fcontext(stack + STACK_SIZE, STACK_SIZE, start_thread), stack, STACK_SIZE};
    }
    lw_switch_to(&next->place, next, false);
    if (!next->has_ended) return;
    LW_FORGET_FRAMES((char *)next->place.context - 1024,
                     (size_t)((const char *)next->place.stack + STACK_SIZE + 1024 - (char *)next->place.context));
    scheduler->free_stacks[scheduler->free_count++] =
        (uint16_t)(((const char *)next->place.stack - scheduler->stacks) / STACK_SIZE);
}

typedef struct {
    char text[64];
} description;

static description describe(const thread *t) {
    static const char *const names[] = {"lw_sync", "lw_sync_warp", "a shuffle", "a vote", "a ranking", "an atomic"};
    description said = {"has returned"};
    if (t->meeting && t->meeting->kind == LW_MEET_BLOCK)
        snprintf(said.text, sizeof said.text, "waits at lw_sync on line %u", t->meeting->site % (1U << LW_LINE_BITS));
    else if (t->meeting)
        snprintf(said.text, sizeof said.text, "waits at %s of width %u", names[t->meeting->kind], t->meeting->width);
    return said;
}

static lw_status report_divergence(const lw_scheduler *scheduler, uint32_t first, uint32_t second) {
    return lw_fail(LW_ERROR_FAULT, "threads diverge: thread %u %s, but thread %u %s", first,
                   describe(&scheduler->threads[first]).text, second, describe(&scheduler->threads[second]).text);
}

static bool is_same_meeting(const lw_meeting *a, const lw_meeting *b) {
    return b && a->kind == b->kind && a->width == b->width && a->site == b->site;
}

/* The threads that meet with this one. */
static lw_range group_of(const lw_scheduler *scheduler, uint32_t number) {
    const lw_meeting *meeting = scheduler->threads[number].meeting;
    if (meeting->kind == LW_MEET_BLOCK) return (lw_range){0, scheduler->count};
    const uint32_t begin = number & ~(meeting->width - 1);
    return (lw_range){begin, begin + meeting->width < scheduler->count ? begin + meeting->width : scheduler->count};
}

static lw_status check_group(const lw_scheduler *scheduler, uint32_t number, lw_range group) {
    for (uint32_t k = (uint32_t)group.begin; k < group.end; k++)
        if (!is_same_meeting(scheduler->threads[number].meeting, scheduler->threads[k].meeting))
            return report_divergence(scheduler, number, k);
    return LW_OK;
}

/* A bit for each lane of the group that brought this word. */
static uint64_t lanes_with(const lw_scheduler *scheduler, lw_range group, uint32_t word) {
    uint64_t lanes = 0;
    for (uint64_t k = group.begin; k < group.end; k++)
        lanes |= (uint64_t)(scheduler->threads[k].meeting->word == word) << (k & (scheduler->launch->warp_size - 1));
    return lanes;
}

static void release_group(lw_scheduler *scheduler, lw_range group) {
    thread *threads = scheduler->threads;
    const lw_meeting_kind kind = threads[group.begin].meeting->kind;
    const uint64_t warp_start = group.begin & ~(uint64_t)(scheduler->launch->warp_size - 1);
    const uint64_t votes = kind == LW_MEET_BALLOT ? lanes_with(scheduler, group, true) : 0;
    for (uint64_t k = group.begin; k < group.end; k++) {
        const uint64_t source = warp_start + threads[k].meeting->lane;
        threads[k].outcome = kind == LW_MEET_MATCH     ? lanes_with(scheduler, group, threads[k].meeting->word)
                             : kind != LW_MEET_SHUFFLE ? votes
                             : source < group.end      ? threads[source].meeting->word
                                                       : LW_POISON * 0x01010101U;
    }
    const bool is_backwards = pace_of(scheduler) == FIRST_WARP_LEADS;
    for (uint64_t k = group.begin; k < group.end; k++)
        make_ready(scheduler, (uint32_t)(is_backwards ? group.begin + group.end - 1 - k : k));
}

static lw_status arrive(lw_scheduler *scheduler, uint32_t number) {
    const lw_meeting *meeting = scheduler->threads[number].meeting;
    const uint32_t width = meeting->width;
    if (meeting->kind != LW_MEET_BLOCK && (!width || width & (width - 1) || width > scheduler->launch->warp_size))
        return lw_fail(LW_ERROR_FAULT, "thread %u uses the width %u, which is no power of two up to the warp size",
                       number, width);
    const lw_range group = group_of(scheduler, number);
    if (meeting->kind == LW_MEET_BLOCK) {
        if (++scheduler->at_barrier < scheduler->count) return LW_OK;
        scheduler->at_barrier = 0;
    } else {
        uint8_t *arrivals = &scheduler->arrivals[(LW_MAX_FIBERS + number) >> __builtin_ctz(width)];
        if (++*arrivals < group.end - group.begin) return LW_OK;
        *arrivals = 0;
    }
    LW_TRY(check_group(scheduler, number, group));
    release_group(scheduler, group);
    return LW_OK;
}

static lw_status schedule(lw_scheduler *scheduler) {
    uint32_t idle_polls = 0, ended = 0;
    for (bool has_polled = false; scheduler->ready_begin != scheduler->ready_end;) {
        const uint32_t number = take_ready(scheduler, has_polled);
        thread *next = &scheduler->threads[number];
        resume(scheduler, next);
        has_polled = !next->has_ended && next->meeting->kind == LW_MEET_POLL;
        idle_polls = next->has_ended ? 0 : idle_polls + has_polled;
        if (idle_polls > MAX_IDLE_POLLS && scheduler->launch->random)
            return lw_fail(LW_ERROR_FAULT, "deadlock: thread %u polls memory that no running thread changes", number);
        if (has_polled)
            make_ready(scheduler, number);
        else if (next->has_ended)
            ended++;
        else
            LW_TRY(arrive(scheduler, number));
    }
    for (uint32_t number = 0; ended < scheduler->count && number < scheduler->count; number++)
        if (scheduler->threads[number].meeting) LW_TRY(check_group(scheduler, number, group_of(scheduler, number)));
    return LW_OK;
}

static void forget_frames(const lw_scheduler *scheduler) {
    if (scheduler->stack_count) LW_FORGET_FRAMES(scheduler->stacks, (size_t)scheduler->stack_count * STACK_SIZE);
}

static void free_stacks(lw_scheduler *scheduler) {
    forget_frames(scheduler);
    if (scheduler->stack_count) munmap(scheduler->stacks, (size_t)scheduler->stack_count * STACK_SIZE);
    scheduler->stack_count = 0;
}

lw_status lw_reserve_fibers(lw_scheduler **scheduler, uint32_t threads) {
    if (!*scheduler) *scheduler = calloc(1, sizeof **scheduler);
    if (!*scheduler) return lw_out_of_memory();
    if (threads <= (*scheduler)->stack_count) return LW_OK;
    free_stacks(*scheduler);
    const size_t size = (size_t)threads * STACK_SIZE;
    char *stacks =
        mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
    if (stacks == MAP_FAILED) return lw_out_of_memory();
    madvise(stacks, size, MADV_NOHUGEPAGE);
    (*scheduler)->stacks = stacks;
    (*scheduler)->stack_count = threads;
    return LW_OK;
}

static void size_shared_memory(lw_scheduler *scheduler, uint32_t bytes) {
    if (bytes == scheduler->shared_bytes) return;
    free(scheduler->exact_shared);
    scheduler->exact_shared = bytes ? malloc(bytes) : NULL;
    scheduler->block.dynamic_shared =
        scheduler->exact_shared || !bytes ? scheduler->exact_shared : scheduler->spare_shared;
    scheduler->shared_bytes = bytes;
}

static void set_up_block(lw_scheduler *scheduler, const lw_fiber_launch *launch, uint64_t number) {
    const lw_dim3 grid = launch->grid->grid, size = launch->grid->block;
    scheduler->launch = launch;
    scheduler->block = (lw_fiber_block){
        {(uint32_t)(number % grid.x), (uint32_t)(number / grid.x % grid.y), (uint32_t)(number / grid.x / grid.y)},
        {size.x, size.y, size.z},
        {grid.x, grid.y, grid.z},
        scheduler->block.dynamic_shared};
    scheduler->count = scheduler->ready_begin = scheduler->ready_end = scheduler->at_barrier = 0;
    memset(scheduler->arrivals, 0, sizeof scheduler->arrivals);
    for (uint32_t z = 0; z < size.z; z++) {
        for (uint32_t y = 0; y < size.y; y++) {
            for (uint32_t x = 0; x < size.x; x++) {
                const uint32_t k = scheduler->count++;
                scheduler->threads[k] =
                    (thread){.visible = {{x, y, z}, &scheduler->block, meet}, .scheduler = scheduler};
                scheduler->free_stacks[k] = (uint16_t)k;
                make_ready(scheduler, k);
            }
        }
    }
    scheduler->free_count = scheduler->count;
    if (launch->random && scheduler->shared_bytes)
        memset(scheduler->block.dynamic_shared, LW_POISON, scheduler->shared_bytes);
    if (launch->shared_variables.size) memset(launch->shared_variables.data, LW_POISON, launch->shared_variables.size);
}

lw_status lw_run_block(lw_scheduler *scheduler, const lw_fiber_launch *launch, uint64_t block) {
    size_shared_memory(scheduler, launch->grid->shared_bytes);
    set_up_block(scheduler, launch, block);
    const lw_status status = schedule(scheduler);
    if (status == LW_OK) return LW_OK;
    /* The waiting threads' frames are abandoned. */
    forget_frames(scheduler);
    return lw_fail(status, "block %" PRIu64 ": %s", block, lw_last_error());
}

void lw_free_scheduler(lw_scheduler *scheduler) {
    if (!scheduler) return;
    free_stacks(scheduler);
    free(scheduler->exact_shared);
    free(scheduler);
}
