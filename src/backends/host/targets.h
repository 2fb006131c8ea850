/* The instruction sets that kernels for a CPU are built for. */
#ifndef LW_BACKENDS_HOST_TARGETS_H
#define LW_BACKENDS_HOST_TARGETS_H

typedef struct {
    const char *name;
    const char *options[7]; /* for the compiler, up to NULL */
} lw_cpu_target;

/* For this very processor. */
extern const char *const lw_native_options[];

/* NULL if there is none of that name. */
const lw_cpu_target *lw_find_cpu_target(const char *name);
/* Those that this processor runs, the best first. */
void lw_list_runnable_targets(const char **names);

#endif
