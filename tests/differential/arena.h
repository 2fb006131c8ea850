/* The memory of a case. All its arrays lie between guard bytes in one block on the device and one on the host, so that
 * a case waits twice however many arrays it has. Both blocks have a model, which holds first what they start with, and
 * then what the reference expects. */
#ifndef LW_TESTS_DIFFERENTIAL_ARENA_H
#define LW_TESTS_DIFFERENTIAL_ARENA_H

#include "layouts.h"

void open_arena(void);
void clear_arena(void);
/* Random bytes of a model, at a random multiple of the alignment. */
char *take_bytes(bool on_host, size_t size, size_t alignment);
/* Makes the block reach at least that far. */
void cover_bytes(const char *start, size_t size);
bool is_on_host(const char *model);
/* The real memory that a model stands for. */
lw_array array_at(const char *model, lw_type type, size_t count, bool is_read_only);

void upload(void);
lw_status download(void);
/* What the real memory holds after the download. */
const char *actual(const char *model);
/* The first byte of the models that is not the actual one, or NULL. */
const char *first_difference(void);

#endif
