// The budget decides how often each of a world's objects gets each kind of work. An object in a budget is a member, and
// a kind of work is a channel. In each channel, a member's state earns it a tier, which has a rate. The game reads a
// transition when a member's tier changes, and a tick when its work is due.
// Calls that take a const budget may run at the same time. Any other call needs the budget to itself, and reads the
// world. Creating and destroying a budget change the world, and removing objects from the world changes the budget.
// Bulk calls are linear in `count`. If one element is rejected, the whole call is.
// docs/limits.md has the memory costs.
#pragma once

#include "heed/schedule.h"
#include "heed/world.h"

typedef struct heed_budget heed_budget;

#define HEED_MAX_CHANNELS 16
#define HEED_MAX_TIERS 8
#define HEED_MAX_DEMOTION_WAIT 1000

/// Stands for a channel's last tier, as does any other number past it. Results give that tier as `tier_count - 1`.
#define HEED_LAST_TIER 0xFFu
#define HEED_ALL_CHANNELS 0xFFFFFFFFu
#define HEED_NO_CHANNEL 0xFFu

// ---- Channels ----

typedef struct heed_tier {
    /// How often the tier's members tick. The rate's `priority` is ignored, because a cap delays worse tiers first. Its
    /// `max_stretch` sets the members' longest wait.
    heed_rate rate;
    /// Caps the tier's size: the nearest members get it, and the others drop to the next tier. 0 is no cap, and the
    /// last tier cannot have one. When a member joins a set or a floor ends, the tier can hold more than this until
    /// dwell and pacing allow the demotions.
    uint32_t max_members;
    uint32_t reserved;
} heed_tier;

/// One kind of work, such as AI or animation. Start from heed_default_channel_def.
typedef struct heed_channel_def {
    uint32_t size;
    /// From 1 to HEED_MAX_TIERS. Tier 0 is the best. The default is 2: every frame, and off.
    uint32_t tier_count;
    /// For the game's own logs and menus. It must be null-terminated.
    char name[32];
    /// The tier for each band, when visible and when hidden. The default is HEED_LAST_TIER throughout. Where the
    /// visible tier is the better one, a member that comes into view ticks in that frame, whatever its period and the
    /// caps are.
    uint8_t visible_tiers[HEED_MAX_THRESHOLDS + 2];
    uint8_t hidden_tiers[HEED_MAX_THRESHOLDS + 2];
    heed_tier tiers[HEED_MAX_TIERS];
    /// Dwell: the minimum real time after a transition before a member can be demoted. The default is 0.
    /// A dwell of 2^48 ns (78 hours) or more never ends, though heed_budget_snap still overrides it.
    uint64_t min_dwell_ns;
    /// Stops members at similar distances from swapping in and out of a capped tier. Those already in the tier are
    /// ranked with their distance times 1 - `incumbent_bias`. From 0 to 1; the default is 0.1.
    float incumbent_bias;
    /// Pacing: the maximum transitions in a frame. The rest wait for later frames. The default of 0 is no limit. Four
    /// things may exceed this limit: a floor, a snap, a demotion that has waited `max_demotion_wait` frames, and a
    /// change too large to fit in any frame, such as a big set.
    uint32_t max_transitions;
    /// The longest that pacing holds a demotion back, in frames, up to HEED_MAX_DEMOTION_WAIT. The default is 120.
    uint32_t max_demotion_wait;
    uint32_t reserved;
    /// These three work as in heed_scheduler_def. A member that has reached its longest wait, which is its tier's
    /// period times `max_stretch`, ticks whatever the cap is.
    heed_cap cap;
    uint64_t tick_cost_ns;
    uint64_t max_off_ns;
    /// A bit mask. The channel uses only the views whose `tags` have one of these bits. With the default of 0, it uses
    /// every view.
    uint32_t view_tags;
    /// The channel's share of the budget's shared cap, relative to the other channels' weights. The default is 0.
    /// If every weight is 0, the channels share equally. Otherwise that cap does not apply to a channel of weight 0.
    /// Its own `cap` applies either way.
    uint32_t shared_cap_weight;
    /// An earlier channel, or the default of HEED_NO_CHANNEL. A member then ticks exactly when it ticks in that
    /// channel, unless its tier here is off, as IK must with animation. This channel's periods have no other effect. A
    /// cap on either channel delays both ticks. Under the shared cap the two count as one, with the sum of their
    /// weights. Pausing that channel stops this one too, and a follower in this channel also follows in that one.
    uint32_t ticks_with;
    /// An earlier channel, or the default of HEED_NO_CHANNEL. A visible member that runs in that channel for any reason
    /// then earns at least the worst tier here that is not off. So animation shows whatever AI moves.
    uint32_t runs_with;
    /// By default, a member that gets a better tier by coming into view ticks in that frame. If this is nonzero, it
    /// waits its turn instead. Set it for work that is not drawn, as the game preset does for AI.
    uint32_t spreads_first_ticks;
    uint32_t reserved2;
} heed_channel_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_channel_def_init(heed_channel_def* def, size_t size);

static inline heed_channel_def heed_default_channel_def(void) {
    heed_channel_def def;
    heed_channel_def_init(&def, sizeof def);
    return def;
}

/// The channels that a new budget starts with. Presets treat bands 0, 1 and 2 as close, medium and far, and switch
/// members off in any farther band.
typedef enum heed_preset {
    HEED_PRESET_NONE = 0,
    HEED_PRESET_GAME,   ///< The heed_game_channel values.
    HEED_PRESET_SERVER, ///< The heed_server_channel values.
} heed_preset;

typedef enum heed_game_channel {
    HEED_GAME_AI = 0,    ///< By distance alone: every frame, every 4th, every 16th, off.
    HEED_GAME_ANIMATION, ///< If visible: every frame, every 2nd, every 4th, off. It `runs_with` AI.
    HEED_GAME_IK,        ///< If visible, and close or at medium distance: it `ticks_with` animation. Otherwise off.
    HEED_GAME_EFFECTS,   ///< Every frame when close and visible. Otherwise off.
} heed_game_channel;

typedef enum heed_server_channel {
    HEED_SERVER_AI = 0,      ///< By distance alone: every frame, every 200 ms, every second, off.
    HEED_SERVER_REPLICATION, ///< By distance alone: every frame, every 100 ms, every 500 ms, off.
} heed_server_channel;

// ---- The budget ----

/// Start from heed_default_budget_def.
typedef struct heed_budget_def {
    uint32_t size;
    /// How many members to reserve memory for. That includes memory for 4,096 of them to have a timed floor, a leader
    /// or followers. Past that, the calls that set those may allocate. A member that leaves a set counts towards the
    /// 4,096 until the next update.
    uint32_t capacity;
    /// Required. Once the world is destroyed, the budget has no members and rejects updates.
    heed_world* world;
    heed_allocator allocator;
    uint32_t preset; ///< A heed_preset.
    uint32_t reserved;
    /// Says what happens in a channel while none of its views counts, as during a respawn. With the default of 0,
    /// members keep the tiers that they have earned, and new ones stay in the last. If nonzero, and always with
    /// HEED_PRESET_SERVER, they all go to the last tier. Floors apply either way.
    uint32_t sleep_without_views;
    uint32_t reserved2;
} heed_budget_def;

/// Writes the defaults into a def of `size` bytes.
HEED_API void heed_budget_def_init(heed_budget_def* def, size_t size);

static inline heed_budget_def heed_default_budget_def(void) {
    heed_budget_def def;
    heed_budget_def_init(&def, sizeof def);
    return def;
}

/// The caller owns the new budget, and frees it with heed_budget_destroy.
HEED_API heed_result heed_budget_create(const heed_budget_def* def, heed_budget** budget);

/// Accepts null.
HEED_API void heed_budget_destroy(heed_budget* budget);

/// Reserves memory for this many members in all. Linear in `capacity` when it grows.
HEED_API heed_result heed_budget_reserve(heed_budget* budget, uint32_t capacity);

/// Channels are numbered from 0 as they are added. `channel` may be null. Linear in the capacity.
HEED_API heed_result heed_budget_add_channel(heed_budget* budget, const heed_channel_def* def, uint32_t* channel);

/// Fills `def`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_budget_get_channel(const heed_budget* budget, uint32_t channel, heed_channel_def* def);

/// Replaces a channel's settings from the next update on. Its `tier_count` must not change. Constant time, but a change
/// to the tiers for each band, a rate or `view_tags` makes the next update revisit the members that it may affect.
HEED_API heed_result heed_budget_set_channel(heed_budget* budget, uint32_t channel, const heed_channel_def* def);

/// Caps the total time of a frame's ticks in the channels that have a `shared_cap_weight`, or in all if none has one.
/// 0 is no cap. The channels share it by weight, and what one does not use goes to the others. If a channel's share is
/// too small for one tick or one set, it saves its share over several frames.
/// Like a channel's own cap, this needs reports or a `tick_cost_ns`, and members that have a floor, have reached
/// their longest wait or have just come into view may exceed it. Constant time.
HEED_API heed_result heed_budget_set_shared_cap(heed_budget* budget, uint64_t max_ns);

/// Pauses or resumes one channel or HEED_ALL_CHANNELS, from the next update on. A paused channel has no ticks, and no
/// game time passes for its members or its timed floors. It still has transitions. Constant time.
HEED_API heed_result heed_budget_set_paused(heed_budget* budget, uint32_t channel, bool is_paused);

// ---- Members ----

/// A member starts in each channel's last tier. Amortised constant time.
HEED_API heed_result heed_budget_add_member(heed_budget* budget, heed_object_id id);
HEED_API heed_result heed_budget_add_members(heed_budget* budget, const heed_object_id* ids, uint32_t count);

/// Removing the object from the world does this too. The member gets no transition, and `removed` is set in its
/// transitions and ticks from the last update. It stops counting towards any tier's cap, and its followers are left
/// with no leader. Constant time for it and for each follower.
HEED_API heed_result heed_budget_remove_member(heed_budget* budget, heed_object_id id);
HEED_API heed_result heed_budget_remove_members(heed_budget* budget, const heed_object_id* ids, uint32_t count);

/// Constant time.
HEED_API bool heed_budget_has_member(const heed_budget* budget, heed_object_id id);

#define HEED_FOREVER UINT64_MAX

/// Sets a floor, which keeps members in `tier` or a better one from the next update on. `channel` is a channel's number
/// or HEED_ALL_CHANNELS. A floor overrides pacing and the tier's `max_members`. While a member has a floor, caps on
/// ticks and time do not delay it, whichever tier it is in.
/// In each channel, a member can have one lasting floor, whose `duration_ns` is HEED_FOREVER, and one timed floor,
/// whose duration is game time from the next update. A new floor replaces the one of its kind, and HEED_LAST_TIER
/// clears it.
HEED_API heed_result heed_budget_set_floor(heed_budget* budget, uint32_t channel, heed_object_id id, uint32_t tier,
                                           uint64_t duration_ns);
HEED_API heed_result heed_budget_set_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                            uint32_t count, uint32_t tier, uint64_t duration_ns);

/// As heed_budget_set_floors, but caps on ticks and time may still delay the members. A member has only one lasting and
/// one timed floor, soft or not. If it has an ordinary floor of the same kind, this call replaces that only when `tier`
/// is better.
HEED_API heed_result heed_budget_set_soft_floors(heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                                 uint32_t count, uint32_t tier, uint64_t duration_ns);

/// A member's own floors in one channel.
typedef struct heed_floors {
    /// The game time that the timed floor has left, or 0 if there is none.
    uint64_t remaining_ns;
    /// HEED_LAST_TIER where there is no floor.
    uint8_t lasting_tier, timed_tier;
    uint8_t is_lasting_soft, is_timed_soft;
    uint32_t reserved;
} heed_floors;

/// Writes `count` entries.
HEED_API heed_result heed_budget_get_floors(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                            uint32_t count, heed_floors* floors);

/// Makes members follow `leader`, or stop following if it is null. A leader and all that follow it, directly or not,
/// are a set. A set takes the best of its members' tiers, and they all tick in the same frame, each leader before its
/// followers. If pacing delays a new follower's transition to the set's tier, it ticks on its own until then.
/// Linear in the length of the chain of leaders above `leader`.
HEED_API heed_result heed_budget_set_leader(heed_budget* budget, heed_object_id id, heed_object_id leader);
HEED_API heed_result heed_budget_set_leaders(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                             heed_object_id leader);

/// As heed_budget_set_leaders, but the members follow only in some channels. `channel_mask` has a bit for each, such as
/// `1 << HEED_GAME_IK`, and is not a channel's number. It may be 0 only if `leader` is null. A member has just one
/// leader, so this ends its following of any earlier one in every channel.
HEED_API heed_result heed_budget_set_leaders_masked(heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                                    heed_object_id leader, uint32_t channel_mask);

/// Writes each member's direct leader, or a null id. Unless `channel_mask` is null, it also writes a mask for each
/// member of the channels in which it follows: HEED_ALL_CHANNELS, the mask that it was given, or 0 with no leader.
HEED_API heed_result heed_budget_get_leaders(const heed_budget* budget, const heed_object_id* ids, uint32_t count,
                                             heed_object_id* leaders, uint32_t* channel_mask);

// ---- Each frame ----

/// Call it after heed_world_update, with the time since the last call. It uses the states and the views of the world's
/// last update, replaces the transitions and the ticks, and never allocates. Its cost grows with the number of ticks
/// and transitions, of members whose state has changed or that compete for a capped tier, and with the square root of
/// the number that wait for pacing.
HEED_API heed_result heed_budget_update(heed_budget* budget, uint64_t frame_ns);

/// The same for slow motion or a stopped game. Periods, elapsed times and timed floors use `game_ns`, and dwell uses
/// `real_ns`. Periods in frames count every update, so pause the channels that should stop.
HEED_API heed_result heed_budget_update_with_real_time(heed_budget* budget, uint64_t game_ns, uint64_t real_ns);

/// For a camera cut or a loaded save: the next update ignores dwell and pacing, so every transition that is due happens
/// at once. Caps still hold. Constant time.
HEED_API heed_result heed_budget_snap(heed_budget* budget);

typedef struct heed_transition {
    heed_object_id id;
    /// The object's user data, as of the update.
    uint64_t user_data;
    uint8_t channel;
    uint8_t previous_tier, tier;
    /// Nonzero once the member has been removed since the update. Skip such a transition.
    uint8_t removed;
    uint32_t reserved;
} heed_transition;

typedef struct heed_transitions {
    const heed_transition* items;
    uint32_t count;
    uint32_t reserved;
} heed_transitions;

/// The changes of tier to apply, in order, before this frame's ticks. Constant time.
/// The budget owns the array, which stays valid until the next update.
HEED_API heed_transitions heed_budget_get_transitions(const heed_budget* budget);

/// As heed_tick, for a member.
typedef struct heed_member_tick {
    heed_object_id id;
    uint64_t user_data;
    uint64_t elapsed_ns;
    uint8_t is_first;
    uint8_t removed;
    /// The member's current tier.
    uint8_t tier;
    uint8_t reserved[5];
} heed_member_tick;

typedef struct heed_member_ticks {
    const heed_member_tick* items;
    uint32_t count;
    uint32_t reserved;
} heed_member_ticks;

/// The members to run in this frame, or none if there is no such channel. They are sorted by tier, best first. Where
/// that would put a follower before its leader, the two swap positions. Constant time.
/// The budget owns the array, which stays valid until the next update.
HEED_API heed_member_ticks heed_budget_get_ticks(const heed_budget* budget, uint32_t channel);

/// As heed_scheduler_report, for one channel's ticks. A report of over an hour is rejected.
/// The budget infers each tier's cost from how these totals change with the mix of tiers.
HEED_API heed_result heed_budget_report(heed_budget* budget, uint32_t channel, uint64_t work_ns);

/// The same for the ticks of one tier, which gives that tier's cost directly. If a frame has both kinds of report, the
/// time given to heed_budget_report is taken to cover only the tiers that have no report of their own.
HEED_API heed_result heed_budget_report_tier(heed_budget* budget, uint32_t channel, uint32_t tier, uint64_t work_ns);

/// Writes each member's current tier, which is the one in its last transition.
HEED_API heed_result heed_budget_get_tier(const heed_budget* budget, uint32_t channel, heed_object_id id,
                                          uint8_t* tier);
HEED_API heed_result heed_budget_get_tiers(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                           uint32_t count, uint8_t* tiers);

/// As heed_scheduler_get_blend.
HEED_API heed_result heed_budget_get_blend(const heed_budget* budget, uint32_t channel, heed_object_id id,
                                           float* blend);
HEED_API heed_result heed_budget_get_blends(const heed_budget* budget, uint32_t channel, const heed_object_id* ids,
                                            uint32_t count, float* blends);

// ---- Stats and explanations ----

typedef struct heed_budget_stats {
    uint32_t size;
    uint32_t member_count;
    uint64_t bytes; ///< The memory allocated now.
    uint32_t channel_count;
    uint32_t reserved;
} heed_budget_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_budget_read_stats(const heed_budget* budget, heed_budget_stats* stats);

static inline heed_budget_stats heed_budget_get_stats(const heed_budget* budget) {
    heed_budget_stats stats = {sizeof stats, 0, 0, 0, 0};
    heed_budget_read_stats(budget, &stats);
    return stats;
}

typedef struct heed_channel_stats {
    uint32_t size;
    /// How many members are now in each tier.
    uint32_t member_counts[HEED_MAX_TIERS];
    // The rest describe the last update.
    uint32_t transition_count;
    /// `pending_count` is the transitions that pacing held back. `over_pace_count` is those made in excess of
    /// `max_transitions`, not counting floors and snaps.
    uint32_t pending_count;
    uint32_t over_pace_count;
    /// These four are as in heed_scheduler_stats. Each tier has its own cost, so `tick_cost_ns` is the mean over the
    /// last update's ticks.
    uint64_t tick_cost_ns;
    uint32_t tick_count;
    uint32_t deferred_count;
    uint32_t over_cap_count;
    uint32_t reserved;
} heed_channel_stats;

/// Fills `stats`, whose `size` the caller has set. Constant time.
HEED_API heed_result heed_budget_read_channel_stats(const heed_budget* budget, uint32_t channel,
                                                    heed_channel_stats* stats);

/// Why a member's current tier differs from the one that its state has earned. More may be added.
typedef enum heed_tier_rule {
    HEED_RULE_NONE = 0,  ///< It has the tier that it earned.
    HEED_RULE_FLOOR,     ///< Its own floor lifts it.
    HEED_RULE_DWELL,     ///< Its last transition was less than `min_dwell_ns` ago.
    HEED_RULE_SET,       ///< Another member of its set has earned, or is held in, a better tier.
    HEED_RULE_TIER_CAP,  ///< A better tier has reached its `max_members`.
    HEED_RULE_PACING,    ///< Its transition is waiting for a frame with capacity.
    HEED_RULE_NO_UPDATE, ///< Something has changed since the last heed_budget_update.
    HEED_RULE_RUNS_WITH, ///< It is visible, and runs in the channel's `runs_with`.
} heed_tier_rule;

/// The rule as a phrase for a log. The string is static.
HEED_API const char* heed_tier_rule_text(heed_tier_rule rule);

typedef struct heed_tier_explanation {
    uint32_t size;
    uint32_t rule; ///< A heed_tier_rule.
    /// The view in which the member earns its best tier. If several tie, it is the one with the nearest band. The id is
    /// null if an observer decided, or if none of the channel's views counted in the world's last update.
    heed_view_id view;
    /// The longest until the member's next tick, if nothing changes. It is in updates if the tier's period is in
    /// frames, and otherwise in game time. The other field is 0. Both are 0 if the tier is off or the channel is
    /// paused.
    /// If the channel has any cap on ticks or time, its own or the shared one, this is what remains of the member's
    /// longest wait.
    uint64_t next_tick_frames, next_tick_ns;
    /// The state that was looked up in `visible_tiers` or `hidden_tiers`, and the tier found there. The state is
    /// HEED_STATE_NEW while none of the channel's views counts.
    heed_state state;
    uint8_t earned_tier;
    /// The member's current tier.
    uint8_t tier;
    /// Nonzero if the channel is paused, or one that it ticks with.
    uint8_t is_paused;
    /// Nonzero if a cap on ticks or time has recently stretched the member's period. The next tick is then reported at
    /// its longest wait, even if the cap has since been lifted.
    uint8_t is_stretched;
    uint8_t reserved[3];
} heed_tier_explanation;

/// Says why a member has its tier in one channel, and when it next ticks. It reads the world. Fills `explanation`,
/// whose `size` the caller has set. Linear in the number of views and in the size of the member's set.
HEED_API heed_result heed_budget_explain(const heed_budget* budget, uint32_t channel, heed_object_id id,
                                         heed_tier_explanation* explanation);
