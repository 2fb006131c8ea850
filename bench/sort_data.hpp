// The keys that sorts are timed on, each a function of its index.
#pragma once

#include "harness.hpp"

#include <cmath>

enum class spread { uniform, below_million, normal, sorted, reversed, equal, few, zipf, clustered, huge_bucket };

inline const char *name_of(spread kind) {
    static const char *const names[] = {"uniform",   "below 10^6",  "normal", "sorted",    "reversed",
                                        "all equal", "16 distinct", "Zipf",   "clustered", "one huge bucket"};
    return names[int(kind)];
}

BOTH inline uint64_t random_bits(uint64_t i) { return scramble(i) << 32 ^ scramble(~i); }
BOTH inline double random_fraction(uint64_t i) { return double((scramble(i) & 0xFFFFFFFFFFFF) + 1) * 0x1p-48; }

// Floats are normal, or else the integer of their size, converted. None is -0 or a NaN, which peers order differently.
template <class T> struct keys_of {
    spread kind;
    size_t count;

    BOTH T operator()(size_t i) const {
        if (kind != spread::normal) return T(integer(i));
        const double normal = sqrt(-2 * log(random_fraction(i))) * cos(6.283185307179586 * random_fraction(~i));
        return std::is_floating_point_v<T> ? T(normal + 0.0) : T((normal + 9) / 18 * double(top));
    }

  private:
    static constexpr uint64_t top = ~uint64_t(0) >> (64 - 8 * sizeof(T));

    BOTH uint64_t integer(size_t i) const {
        switch (kind) {
        case spread::below_million: return scramble(i) % 1000000 & top;
        case spread::sorted: return uint64_t(double(i) / double(count) * double(top));
        case spread::reversed: return uint64_t(double(count - 1 - i) / double(count) * double(top));
        case spread::equal: return random_bits(7) & top;
        case spread::few: return random_bits(scramble(i) % 16) & top;
        // The rth most common of `count` random keys has a share in proportion to 1 / r.
        case spread::zipf: return random_bits(uint64_t(pow(double(count), random_fraction(i)))) & top;
        // 1,000 random centres, each with 1,024 neighbours.
        case spread::clustered: return (random_bits(scramble(i) % 1000) + scramble(~i) % 1024) & top;
        // 99% of the keys agree in the upper half of their bits.
        case spread::huge_bucket: return random_bits(i) & (scramble(i + count) % 100 ? top >> 4 * sizeof(T) : top);
        default: return random_bits(i) & top;
        }
    }
};
