#include "core/table.h"

#include "core/hash.h"
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

static bool grow(lw_table *table) {
    const size_t bucket_count = table->bucket_count ? 2 * table->bucket_count : 64;
    lw_entry **buckets = calloc(bucket_count, sizeof(lw_entry *));
    if (!buckets) return false;
    for (size_t k = 0; k < table->bucket_count; k++) {
        for (lw_entry *entry = table->buckets[k], *next; entry; entry = next) {
            next = entry->next;
            entry->next = buckets[entry->hash & (bucket_count - 1)];
            buckets[entry->hash & (bucket_count - 1)] = entry;
        }
    }
    free(table->buckets);
    table->buckets = buckets;
    table->bucket_count = bucket_count;
    return true;
}

lw_entry *lw_table_find(const lw_table *table, const void *key, size_t key_size) {
    if (!table->count) return NULL;
    const uint64_t hash = lw_hash_of(key, key_size, 0).low;
    for (lw_entry *entry = table->buckets[hash & (table->bucket_count - 1)]; entry; entry = entry->next)
        if (entry->hash == hash && entry->key_size == key_size && memcmp(entry->key, key, key_size) == 0) return entry;
    return NULL;
}

lw_entry *lw_table_entry(lw_table *table, const void *key, size_t key_size) {
    lw_entry *entry = lw_table_find(table, key, key_size);
    if (entry) return entry;
    if (table->count == table->bucket_count && !grow(table)) return NULL;
    const uint64_t hash = lw_hash_of(key, key_size, 0).low;
    lw_entry **bucket = &table->buckets[hash & (table->bucket_count - 1)];
    entry = malloc(sizeof *entry + key_size + 1);
    if (!entry) return NULL;
    *entry = (lw_entry){.next = *bucket, .hash = hash, .key_size = key_size};
    memcpy(entry->key, key, key_size);
    entry->key[key_size] = 0;
    *bucket = entry;
    table->count++;
    return entry;
}

void lw_table_clear(lw_table *table, void (*visit)(void *context, void *value), void *context) {
    for (size_t k = 0; k < table->bucket_count; k++) {
        for (lw_entry *entry = table->buckets[k], *next; entry; entry = next) {
            next = entry->next;
            if (visit && entry->value) visit(context, entry->value);
            free(entry);
        }
    }
    free(table->buckets);
    *table = (lw_table){0};
}
