/* Single accesses of 1, 2, 4, 8 or 16 bytes to global or shared memory, each aligned to its size. */
#ifndef LANEWORK_DEVICE_PIECE_H
#define LANEWORK_DEVICE_PIECE_H

#include <lanework/device/thread.h>

#define LW_PIECE_TYPE_(bytes, unit)                               \
    typedef struct LW_MAY_ALIAS __attribute__((aligned(bytes))) { \
        unit units[(bytes) / sizeof(unit)];                       \
    } lw_piece##bytes##_
LW_PIECE_TYPE_(1, lw_u8);
LW_PIECE_TYPE_(2, lw_u16);
LW_PIECE_TYPE_(4, lw_u32);
LW_PIECE_TYPE_(8, lw_u32);
LW_PIECE_TYPE_(16, lw_u32);

#define LW_LOAD_PIECE_(space, bytes)                                              \
    if (size == (bytes)) {                                                        \
        const lw_piece##bytes##_ piece = *(const space lw_piece##bytes##_ *)from; \
        lw_copy_bytes(to, &piece, bytes);                                         \
    }
#define LW_STORE_PIECE_(space, bytes)            \
    if (size == (bytes)) {                       \
        lw_piece##bytes##_ piece;                \
        lw_copy_bytes(&piece, from, bytes);      \
        *(space lw_piece##bytes##_ *)to = piece; \
    }
#define LW_BY_SIZE_(move, space) move(space, 1) move(space, 2) move(space, 4) move(space, 8) move(space, 16)

LW_DEVICE void lw_load_piece(void *to, const LW_GLOBAL char *from, lw_u32 size) {
    LW_BY_SIZE_(LW_LOAD_PIECE_, LW_GLOBAL);
}
LW_DEVICE void lw_store_piece(LW_GLOBAL char *to, const void *from, lw_u32 size) {
    LW_BY_SIZE_(LW_STORE_PIECE_, LW_GLOBAL);
}
LW_DEVICE void lw_load_shared_piece(void *to, const LW_LOCAL char *from, lw_u32 size) {
    LW_BY_SIZE_(LW_LOAD_PIECE_, LW_LOCAL);
}
LW_DEVICE void lw_store_shared_piece(LW_LOCAL char *to, const void *from, lw_u32 size) {
    LW_BY_SIZE_(LW_STORE_PIECE_, LW_LOCAL);
}

/* `size` bytes, in pieces of `piece`. */
LW_DEVICE void lw_load_pieces(void *to, const LW_GLOBAL char *from, lw_u32 size, lw_u32 piece) {
    LW_UNROLL
    for (lw_u32 at = 0; at < size; at += piece) lw_load_piece((char *)to + at, from + at, piece);
}

LW_DEVICE void lw_store_pieces(LW_GLOBAL char *to, const void *from, lw_u32 size, lw_u32 piece) {
    LW_UNROLL
    for (lw_u32 at = 0; at < size; at += piece) lw_store_piece(to + at, (const char *)from + at, piece);
}

#endif
