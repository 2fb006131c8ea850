/* One call of an algorithm: its checked operands, the memory that they touch, and the words that its kernels get. */
#ifndef LW_CORE_CALL_H
#define LW_CORE_CALL_H

#include "core/call_words.h"
#include "core/context.h"
#include "core/shape.h"

enum { LW_MAX_CALL_WORDS = 500, LW_MAX_REGIONS = 128 };

typedef enum {
    LW_READ = 1,
    LW_WRITE = 2,
    LW_SPARSE = 4,    /* a write may leave items as they were */
    LW_UNCHECKED = 8, /* the user's own code does the accessing, so overlap is the user's business */
    LW_RANDOM = 16,   /* item i of the call is not item i of this memory */
    LW_SNAPSHOT = 32, /* kernels read a copy, since they could overwrite an item before they have read it */
    LW_COUNTED = 64   /* a sparse write fills as many items from the start as the call's counter says */
} lw_access;

/* A run of plain memory that a call touches. Its two words become a buffer and a byte offset. */
typedef struct {
    const char *operand;
    lw_node node; /* without a shape for scratch */
    unsigned access;
    uintptr_t address; /* as the caller knows it; within `handle`, where there is one */
    lw_buffer handle;
    size_t size;
    char *letter; /* once it is staged: see places.h */
    bool is_direct;
} lw_region;

typedef struct {
    lw_context *ctx;
    unsigned word_count, region_count;
    bool touches_host, can_fault, may_have_written;
    bool follows_suspect;                      /* an earlier call may have a fault that has not been reported */
    bool is_one_pass;                          /* kernels go once through memory that is not LW_RANDOM */
    const lw_region *counter;                  /* of integers, where some region is LW_COUNTED */
    double start;                              /* if it is logged */
    uint16_t buffer_words[1 + LW_MAX_REGIONS]; /* the fault record's, then each region's */
    uint64_t words[LW_MAX_CALL_WORDS];
    lw_region regions[LW_MAX_REGIONS];
} lw_call;

/* Keeps `plan_words` words from LW_FIRST_PLAN_WORD for the algorithm. `name` must last. */
lw_status lw_call_begin(lw_call *call, lw_context *ctx, const char *name, unsigned plan_words);

/* Checks an operand and adds its words and regions. */
lw_status lw_call_add(lw_call *call, const char *operand, const lw_term *term, unsigned access, lw_node *node);
/* The same for an array or a function that may be NULL, and then has a node without a shape. */
lw_status lw_call_add_given(lw_call *call, const char *name, const void *operand, unsigned access, lw_node *node);
lw_status lw_call_add_comparison(lw_call *call, const char *name, const lw_function *function, lw_node *node);

/* Adds any offsets, and counts the segments that they or rows make of `count` items: 0 with neither. */
lw_status lw_call_add_segments(lw_call *call, const lw_array *segments, uint64_t row_length, uint64_t count,
                               lw_node *offsets, uint64_t *segment_count);

/* Adds uninitialised memory, whose words start at *word. */
lw_status lw_call_add_scratch(lw_call *call, size_t size, unsigned *word);
/* The same, as an array that views' readers and writers can reach. */
lw_status lw_call_add_scratch_array(lw_call *call, lw_type type, uint64_t count, lw_node *node);
/* For scratch whose words come before the operands that decide its size. */
void lw_call_size_scratch(lw_call *call, unsigned word, size_t size);
/* A size past all memory saturates, and then fails to allocate. */
static inline size_t lw_scratch_bytes(uint64_t count, size_t size) {
    return count < INT64_MAX / size ? count * size : INT64_MAX;
}

/* Refuses an array, unless it is NULL or has the `count` of the array that is named `other`. */
lw_status lw_check_same_count(const char *name, const lw_array *array, const char *other, uint64_t count);
/* The same, where the message says `why` before the number. */
lw_status lw_check_result_count(const char *name, const lw_array *array, uint64_t wanted, const char *why);
lw_status lw_check_conversion(const char *name, lw_type from, lw_type to);
/* Refuses an array, unless it is absent, discarded, or of integers that hold `greatest`. */
lw_status lw_check_counter(const char *name, lw_node array, uint64_t greatest);

/* Refuses an output that overlaps other memory of the call, unless it is exactly an input. */
lw_status lw_call_check_overlap(const lw_call *call);

/* The output that is exactly this input, or NULL. */
const lw_region *lw_overwriter_of(const lw_call *call, const lw_region *input);

/* Not if there are indices to check, or else timing would decide whether a bad one is reported. */
static inline bool lw_may_stop_early(const lw_call *call) { return !call->can_fault; }

static inline lw_words lw_call_words(const lw_call *call) {
    return (lw_words){call->words, call->buffer_words, call->word_count, 1 + call->region_count};
}

/* Where the memory at `word` lies, as far as alignment goes. A handle's own start is aligned to 16 bytes or more. */
static inline uint64_t lw_call_address(const lw_call *call, unsigned word) {
    return (lw_has_addresses(call->ctx->device) ? call->words[word] : 0) + call->words[word + 1];
}

#endif
