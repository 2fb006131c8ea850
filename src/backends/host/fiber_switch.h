/* Boost.Context's stack switch, which is plain assembly with C linkage, and what AddressSanitizer must be told of it.
 */
#ifndef LW_BACKENDS_HOST_FIBER_SWITCH_H
#define LW_BACKENDS_HOST_FIBER_SWITCH_H

#include <stddef.h>

typedef struct {
    void *from, *data;
} lw_arrival;

void *make_fcontext(void *stack_top, size_t size, void (*start)(lw_arrival));
lw_arrival jump_fcontext(void *to, void *data);

typedef struct {
    void *context;
    const void *stack;
    size_t stack_size;
} lw_place;

#if defined(__SANITIZE_ADDRESS__)
#include <sanitizer/asan_interface.h>
#define LW_LEAVING(fake_stack, to) __sanitizer_start_switch_fiber(fake_stack, (to)->stack, (to)->stack_size)
#define LW_ARRIVED(fake_stack, from) __sanitizer_finish_switch_fiber(fake_stack, &(from)->stack, &(from)->stack_size)
#define LW_FORGET_FRAMES(stack, size) __asan_unpoison_memory_region(stack, size)
#else
#define LW_LEAVING(fake_stack, to) ((void)(fake_stack))
#define LW_ARRIVED(fake_stack, from) ((void)(fake_stack))
#define LW_FORGET_FRAMES(stack, size) ((void)0)
#endif

/* Continues `other` until it switches back, and notes where it stopped. A fiber's last switch does not return. */
static inline void lw_switch_to(lw_place *other, void *data, _Bool is_last) {
    void *fake_stack = NULL;
    LW_LEAVING(is_last ? NULL : &fake_stack, other);
    other->context = jump_fcontext(other->context, data).from;
    LW_ARRIVED(fake_stack, other);
}

#endif
