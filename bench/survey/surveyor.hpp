// Times one job on every device of this build and beside its peer, and checks that all leave the same results.
#pragma once

#include "../sweeps.hpp"

#include <memory>

// How items lie in a buffer, and how each is made from a 32-bit `key`. Greater keys never make lesser items.
struct form {
    const char *name;
    std::vector<lw_type> columns;
    const char *from_key;
    const char *map = nullptr; // through which the items are read, as u32

    size_t item_bytes() const;
};

// Each buffer has one operand of a job.
enum buffer { input, other, output, other_output, counter, buffer_count };

// What is in a buffer before the call.
enum class keys { zero, random, sorted, runs, places, offsets, odd };

enum class use { read, written, changed, filled_to_count };

struct operand {
    buffer place;
    const form &items;
    size_t count;
    use access;
    keys content = keys::zero;
    size_t range = 0; // that places and offsets lie in
};

struct arrays {
    lw_context *ctx;
    lw_array input, other, output, other_output, count;
};

enum class setting { uniform, skewed, host };

class surveyor : public sweeper {
  public:
    surveyor(int argc, char **argv);
    ~surveyor();

    // Calls `jobs` with each count that fits, the greatest first so that the peers' scratch is reused.
    void for_each_count(const form &items, const std::function<void(int)> &jobs);

    void time(const char *job, const std::vector<operand> &operands,
              const std::function<lw_status(const arrays &)> &ours, const contender &peer);
    void time(const char *job, const operand &only, const std::function<lw_status(const arrays &)> &ours,
              const contender &peer) {
        time(job, std::vector<operand>(1, only), ours, peer);
    }

    // No column starts on an aligned address, and no two buffers are shifted alike. They also start far apart within a
    // page, or else a CPU would take each load for the last store.
    size_t offset(buffer place, size_t column, size_t alignment) const {
        return column * (large / 2) + (2 * place + 1) * alignment + 832 * place;
    }
    template <class T> T *column(buffer place, size_t column = 0) const {
        return at<T>(place, offset(place, column, alignof(T)));
    }

    // For a job whose peer gives its result to the host.
    int64_t answer = 0;
    lw_array answer_array() { return LW_HOST(&answer, 1); }

    setting data = setting::uniform;

  private:
    // A context with its buffers.
    struct side {
        std::string name;
        lw_context *ctx;
        std::function<lw_array(buffer, lw_type, size_t byte, size_t count)> memory;
    };

    lw_array stored(const side &s, const operand &o) const;
    arrays prepare(const side &s, const std::vector<operand> &operands);
    uint64_t digest(const side &s, const std::vector<operand> &operands) const;
    void wake(const side &s) const;
    void wait_for_peer() const { GPU_OR_CPU(must(cudaStreamSynchronize(stream())), ); }
    void run_from_host(const contender &peer, const std::vector<operand> &operands);

    std::vector<side> sides; // the first is the peer's
    side on_host = {};
    std::unique_ptr<char[]> host_buffers[buffer_count];
    const form *items = nullptr;
    size_t item_count = 0;
    bool only_compiles;
};

extern const form plain_u8, plain_u32, plain_i32;

void elementwise_jobs(surveyor &h);
void sweep_jobs(surveyor &h);
void order_jobs(surveyor &h);
