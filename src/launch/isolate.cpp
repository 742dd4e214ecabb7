#include "launch/isolate.hpp"

#include <algorithm>
#include <map>
#include <numeric>
#include <optional>
#include <set>
#include <utility>

#include "base/errors.hpp"
#include "base/text.hpp"
#include "model/shrink.hpp"

namespace cruller {
namespace {

using Members = std::vector<std::size_t>;

/// Each is a build. Halving a pack of a few thousand cases down to two takes about so many.
constexpr int shrink_attempts = 32;
/// One bug may hit hundreds of a pack's cases. Past so many, they try the neighbours that were found before.
constexpr int searches_per_pack = 2;

/// What one attempt gave.
struct Observation {
  /// How a member failed, by itself or with the whole attempt.
  const Result* failure_of(std::size_t member) const {
    const Result& result = error ? *error : results.at(member);
    return is_failure(result.status) ? &result : nullptr;
  }

  std::map<std::size_t, Result> results;
  std::optional<Result> error;  ///< What it threw.
};

Members members_where(Members members, const auto& wanted) {
  std::erase_if(members, std::not_fn(wanted));
  return members;
}

class Isolation {
 public:
  Isolation(std::span<const Case> group, const Attempt& attempt, const TakeResult& finish)
      : group_(group), attempt_(attempt), finish_(finish) {}

  void run(Packing packing) {
    Members all(group_.size());
    std::ranges::iota(all, 0);
    settle(all, packing);
    for (auto& [member, result] : pending_) finish_(member, std::move(result));
  }

 private:
  Observation observe(const Members& members, Packing packing = Packing::together) {
    const bool is_first = std::exchange(first_attempt_, false);
    Observation seen;
    try {
      attempt_(members, packing, [&](std::size_t member, Result result) {
        if (is_first && !is_failure(result.status)) {
          seen.results[member].status = result.status;
          finished_.insert(member);
          finish_(member, std::move(result));
        } else {
          seen.results[member] = std::move(result);
        }
      });
    } catch (const Failure&) {
      seen.error = result_of(std::current_exception());
    } catch (const Skip&) {
      seen.error = result_of(std::current_exception());
    }
    return seen;
  }

  void record(std::size_t member, Result result) {
    if (!finished_.contains(member)) pending_[member] = std::move(result);
  }

  bool has_failed(std::size_t member) const {
    return pending_.contains(member) && is_failure(pending_.at(member).status);
  }

  /// Gives each member its result. Says whether an error of a whole attempt found its owner.
  bool settle(const Members& members, Packing packing) {
    const Observation seen = observe(members, packing);
    if (!seen.error) {
      for (const std::size_t member : members) record(member, seen.results.at(member));
      if (members.size() > 1 && packing == Packing::together) explain_failures(members, seen);
      return false;
    }
    if (members.size() == 1) {
      for (const std::size_t member : members) record(member, *seen.error);
      return true;
    }
    const auto middle = members.begin() + std::ssize(members) / 2;
    const bool in_first = settle({members.begin(), middle}, packing);
    const bool in_second = settle({middle, members.end()}, packing);
    // One case that cannot be translated must not make its neighbours skip, and a skip needs no owner.
    if (!in_first && !in_second && is_failure(seen.error->status))
      explain_error(members, packing, *seen.error);
    return true;
  }

  /// For an error that neither half of the members shows.
  void explain_error(const Members& members, Packing packing, Result error) {
    const auto recurs = [&](const Members& some) {
      const Observation seen = observe(some, packing);
      if (seen.error) error = *seen.error;
      return seen.error.has_value();
    };
    const Members sound = members_where(members, [&](std::size_t each) { return !has_failed(each); });
    if (recurs(members)) {
      // Cases that were to run apart have been shown to be sound.
      if (packing == Packing::apart) return;
      const Members fewest =
          shrink(members, {.trials = shrink_attempts, .fewest = 2}, [](std::size_t) { return true; }, recurs);
      if (fewest == members || recurs(fewest)) {
        for (const std::size_t member : fewest) {
          if (!has_failed(member)) blame(member, error, fewest);
        }
        return;
      }
    }
    if (!sound.empty()) call_flaky(sound.front(), error);
  }

  /// For the cases that had a failure of their own in a pack.
  void explain_failures(const Members& members, const Observation& first) {
    const Members suspects = members_where(members, [&](std::size_t each) { return has_failed(each); });
    if (suspects.empty()) return;
    settle(suspects, Packing::apart);
    const auto passes_alone = [&](std::size_t each) { return !has_failed(each); };
    const Members unexplained = members_where(suspects, passes_alone);
    if (unexplained.empty()) return;

    const Members sound = members_where(members, passes_alone);
    const Observation second = observe(members);
    std::optional<Observation> among_sound;
    std::optional<std::size_t> first_unsteady;
    for (const std::size_t member : unexplained) {
      if (second.failure_of(member) != nullptr) {
        if (!among_sound) among_sound = sound == members ? second : observe(sound);
        const Result* failure = among_sound->failure_of(member);
        if (failure == nullptr || find_neighbours(member, sound, *failure)) continue;
      }
      if (!first_unsteady) first_unsteady = member;
    }
    if (first_unsteady) call_flaky(*first_unsteady, first.results.at(*first_unsteady));
  }

  /// Blames a member that has failed twice among others, unless the failure turns out not to be steady.
  bool find_neighbours(std::size_t member, Members among, Result failure) {
    const auto recurs = [&](const Members& some) {
      const Observation seen = observe(some);
      const Result* again = seen.failure_of(member);
      if (again != nullptr) failure = *again;
      return again != nullptr;
    };
    const auto is_neighbour = [member](std::size_t each) { return each != member; };
    if (!known_neighbours_.empty()) {
      Members known = members_where(
          among, [&](std::size_t each) { return each == member || known_neighbours_.contains(each); });
      if (recurs(known)) return blame(member, failure, known), true;
      known_neighbours_.clear();
    }
    if (searches_++ < searches_per_pack) {
      Members fewest = shrink(among, {.trials = shrink_attempts, .fewest = 2}, is_neighbour, recurs);
      if (fewest != among && !recurs(fewest)) return false;
      among = std::move(fewest);
      known_neighbours_.insert_range(members_where(among, is_neighbour));
    }
    blame(member, failure, among);
    return true;
  }

  void blame(std::size_t member, Result failure, const Members& among) {
    for (const std::size_t each : among) failure.fails_with.push_back(group_[each].name);
    failure.message = format("only when {} cases run together: {}", among.size(), failure.message);
    record(member, std::move(failure));
  }

  void call_flaky(std::size_t member, Result failure) {
    failure.flaky = true;
    failure.message += "\nIt did not fail when it was run again.";
    record(member, std::move(failure));
  }

  std::span<const Case> group_;
  const Attempt& attempt_;
  const TakeResult& finish_;
  bool first_attempt_ = true;
  std::set<std::size_t> finished_;
  std::map<std::size_t, Result> pending_;
  int searches_ = 0;
  std::set<std::size_t> known_neighbours_;
};

}  // namespace

void isolate(std::span<const Case> group, const Attempt& attempt, const TakeResult& finish, Packing packing) {
  if (!group.empty()) Isolation(group, attempt, finish).run(packing);
}

}  // namespace cruller
