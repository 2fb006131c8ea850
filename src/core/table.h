/* A hash table whose keys are bytes. Entries never move and leave only when it is cleared. */
#ifndef LW_CORE_TABLE_H
#define LW_CORE_TABLE_H

#include <stddef.h>
#include <stdint.h>

typedef struct lw_entry {
    struct lw_entry *next;
    uint64_t hash;
    size_t key_size;
    void *value;
    unsigned char key[]; /* aligned for pointers and followed by a zero byte */
} lw_entry;

typedef struct {
    lw_entry **buckets;
    size_t bucket_count, count;
} lw_table;

/* The key's entry, or NULL. */
lw_entry *lw_table_find(const lw_table *table, const void *key, size_t key_size);
/* Finds the key's entry, or adds one with a NULL value. NULL means out of memory. */
lw_entry *lw_table_entry(lw_table *table, const void *key, size_t key_size);

/* `visit`, if given, sees each value that is not NULL. */
void lw_table_clear(lw_table *table, void (*visit)(void *context, void *value), void *context);

#endif
