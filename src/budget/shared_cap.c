#include "budget/shared_cap.h"

#include "heed/budget.h"

#include <math.h>

/// Sums of the same costs in another order differ by less than this factor.
#define SHARED_CAP_TOLERANCE 1.0001

static double clamp_duration(double value_ns, double min_ns, double max_ns) {
    if (value_ns < min_ns) {
        return min_ns;
    }
    return value_ns < max_ns ? value_ns : max_ns;
}

static double shared_cap_sum_quotas(const heed_cap_request* requests, uint32_t count, double ns_per_weight) {
    double sum = 0;
    for (uint32_t i = 0; i < count; i++) {
        sum += clamp_duration(ns_per_weight * requests[i].weight, requests[i].demand.min_ns, requests[i].demand.max_ns);
    }
    return sum;
}

/// Finds the level, in nanoseconds per unit of weight, at which the requests add up to `cap_ns`. Each request gets the
/// level times its weight, clamped between its minimum and maximum demand. The sum is linear between the levels at
/// which some request reaches a limit, so this interpolates between two of those. The level is infinite if there is
/// time for all.
static double shared_cap_find_level(const heed_cap_request* requests, uint32_t count, double cap_ns) {
    double low = 0, low_sum = shared_cap_sum_quotas(requests, count, 0), high = INFINITY, high_sum = INFINITY;
    if (low_sum > cap_ns) {
        return 0;
    }
    for (uint32_t i = 0; i < 2 * count; i++) {
        const heed_cap_request* request = &requests[i / 2];
        double level = (i % 2 == 0 ? request->demand.min_ns : request->demand.max_ns) / request->weight;
        double sum = shared_cap_sum_quotas(requests, count, level);
        if (sum <= cap_ns && level > low) {
            low = level;
            low_sum = sum;
        } else if (sum > cap_ns && level < high) {
            high = level;
            high_sum = sum;
        }
    }
    return high == INFINITY ? INFINITY : low + (high - low) * ((cap_ns - low_sum) / (high_sum - low_sum));
}

/// Returns a request's quota at `level`. It may exceed the demand, which lets a whole set run.
static double shared_cap_compute_quota(const heed_cap_request* requests, uint32_t count, uint32_t index, double level,
                                       double cap_ns) {
    const heed_cap_request* request = &requests[index];
    if (level == INFINITY) {
        return request->demand.max_ns + (cap_ns - shared_cap_sum_quotas(requests, count, level));
    }
    return fmax(level * request->weight, request->demand.min_ns);
}

/// The time that the first request may use: its quota of `remaining_ns` plus its credit, as long as the others still
/// get their minimum demands. The quota is capped at `max_level`, so that what earlier requests left unused is kept for
/// shared_cap_distribute_remainder to offer to all.
static double shared_cap_compute_first_limit(const heed_cap_request* requests, uint32_t count, double remaining_ns,
                                             double max_level) {
    double quota_ns = shared_cap_compute_quota(
        requests, count, 0, fmin(shared_cap_find_level(requests, count, remaining_ns), max_level), remaining_ns);
    double limit_ns =
        fmin(quota_ns + *requests->credit_ns, remaining_ns - shared_cap_sum_quotas(requests + 1, count - 1, 0));
    // The ticks that must run do so whatever the limit is. Keeping the limit within the cap lets the task table count
    // them as over the cap.
    return fmax(limit_ns, clamp_duration(remaining_ns, 0, requests->demand.min_ns));
}

static double cap_request_get_credit(const heed_cap_request* request) {
    return *request->credit_ns;
}

static double cap_request_get_unspent(const heed_cap_request* request) {
    return request->limit_ns - request->spent_ns;
}

static void cap_requests_sort_descending(heed_cap_request* requests, uint32_t count,
                                         double (*get_key)(const heed_cap_request*)) {
    for (uint32_t i = 1; i < count; i++) {
        heed_cap_request request = requests[i];
        uint32_t index = i;
        for (; index > 0 && get_key(&requests[index - 1]) < get_key(&request); index--) {
            requests[index] = requests[index - 1];
        }
        requests[index] = request;
    }
}

static bool cap_request_has_unmet_demand(const heed_cap_request* request) {
    return request->spent_ns * SHARED_CAP_TOLERANCE < request->demand.max_ns;
}

/// Offers the request spare time, and returns how much it uses.
static double cap_request_offer_time(heed_cap_request* request, double spare_ns) {
    double used_ns = spare_ns > 0 ? heed_task_table_run_more(request->table, spare_ns) : 0;
    request->spent_ns += used_ns;
    return used_ns;
}

/// Distributes the time that the requests could not use. It is first offered by weight, in rounds that each leave out
/// the requests that used nothing in the last. What remains is offered whole to each request in turn, starting with the
/// one that has most of its limit unused.
static void shared_cap_distribute_remainder(heed_cap_request* requests, uint32_t count, double remaining_ns) {
    bool has_declined[HEED_MAX_CHANNELS] = {false};
    for (uint32_t round = 0; round < count; round++) {
        double total_weight = 0, round_ns = remaining_ns;
        for (uint32_t i = 0; i < count; i++) {
            has_declined[i] = has_declined[i] || !cap_request_has_unmet_demand(&requests[i]);
            if (!has_declined[i]) {
                total_weight += requests[i].weight;
            }
        }
        for (uint32_t i = 0; i < count; i++) {
            if (has_declined[i]) {
                continue;
            }
            double used_ns = cap_request_offer_time(&requests[i], round_ns * (requests[i].weight / total_weight));
            has_declined[i] = used_ns == 0;
            remaining_ns -= used_ns;
        }
    }
    cap_requests_sort_descending(requests, count, cap_request_get_unspent);
    for (uint32_t i = 0; i < count; i++) {
        remaining_ns -= cap_request_offer_time(&requests[i], remaining_ns);
    }
}

static void cap_request_update_credit(const heed_cap_request* request, double quota_ns, double cap_ns) {
    // A channel that ran more than its minimum retains only the remainder that was too small for its next tick. If it
    // could also make up for a frame in which another channel spent its credit, the two would keep taking from each
    // other.
    bool has_exceeded_minimum = request->spent_ns > request->demand.min_ns * SHARED_CAP_TOLERANCE;
    double max_ns = has_exceeded_minimum ? fmax(cap_request_get_unspent(request), 0) : cap_ns;
    double* credit_ns = request->credit_ns;
    // A channel whose quota suffices needs no credit.
    bool needs_credit = cap_request_has_unmet_demand(request) || request->spent_ns > quota_ns;
    *credit_ns = needs_credit ? clamp_duration(*credit_ns + quota_ns - request->spent_ns, 0, max_ns) : 0;
}

void heed_shared_cap_run(heed_cap_request* requests, uint32_t count, double cap_ns) {
    // Credit comes out of the quotas of the later requests, so the request with the most credit is first.
    cap_requests_sort_descending(requests, count, cap_request_get_credit);
    double level = shared_cap_find_level(requests, count, cap_ns), remaining_ns = cap_ns;
    for (uint32_t i = 0; i < count; i++) {
        requests[i].limit_ns = shared_cap_compute_first_limit(requests + i, count - i, remaining_ns, level);
        requests[i].spent_ns = heed_task_table_run_frame(requests[i].table, requests[i].limit_ns);
        remaining_ns -= requests[i].spent_ns;
    }
    shared_cap_distribute_remainder(requests, count, remaining_ns);
    for (uint32_t i = 0; i < count; i++) {
        cap_request_update_credit(&requests[i], shared_cap_compute_quota(requests, count, i, level, cap_ns), cap_ns);
    }
}
