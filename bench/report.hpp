// What every benchmark shares: choosing rows, medians, and the CSV.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <lanework.h>
#include <regex>
#include <string>
#include <vector>

[[noreturn]] inline void stop(const std::string &why) {
    std::fprintf(stderr, "%s\n", why.c_str());
    std::exit(1);
}

inline void must(lw_status status) {
    if (status != LW_OK) stop(lw_last_error());
}

inline double median(std::vector<double> times) {
    std::sort(times.begin(), times.end());
    return times[times.size() / 2];
}

inline double wall_us(const std::function<void()> &work) {
    const auto start = std::chrono::steady_clock::now();
    work();
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

struct row {
    std::string job, type, layout;
    size_t items;
    double bytes; // the least traffic that the job needs, or 0
};

class report {
  public:
    // The one optional argument is a regular expression for "job,type,layout,items".
    report(int argc, char **argv) : filter(argc > 1 ? argv[1] : "") {
        std::puts("job,type,layout,items,lanework_us,peer,peer_us,speedup,of_copy");
    }

    bool wants(const row &r) const { return std::regex_search(label(r), filter); }

    void add(const row &r, double lanework_us, const std::string &peer, double peer_us) const {
        std::printf("%s,%.2f,%s,", label(r).c_str(), lanework_us, peer.c_str());
        if (peer_us > 0)
            std::printf("%.2f,%.3f,", peer_us, peer_us / lanework_us);
        else
            std::printf(",,");
        if (r.bytes > 0) std::printf("%.3f", r.bytes / lanework_us / copy_bytes_per_us);
        std::puts("");
        std::fflush(stdout);
    }

    static std::string label(const row &r) {
        return r.job + "," + r.type + "," + r.layout + "," + std::to_string(r.items);
    }

    double copy_bytes_per_us = 0; // read and written

  private:
    std::regex filter;
};
