#include "suites/rows/dense_run.hpp"

#include <bitset>
#include <cstring>
#include <ranges>
#include <utility>

#include "suites/rows/exhaustive/block_judge.hpp"

namespace cruller::rows {

/// The verdict on blocks of listed inputs: vectorised for a function of one float, and else by the exact
/// rule.
class ListJudge {
 public:
  explicit ListJudge(const TestedFunction& function) {
    if (function.rules.front().elements.size() == 1 && BlockReference::exists_for(function))
      vectorised_ = std::make_unique<BlockJudge>(enumeration_.emplace(function));
  }

  /// Returns how many of the first `count` inputs are not judged.
  std::size_t prepare(const Inputs& block, std::size_t count, const Rule& rule, std::size_t lane) {
    if (vectorised_) return vectorised_->prepare(block.bits.data(), count, rule);
    rule_ = &rule;
    exact_.resize(count);
    std::size_t unjudged = 0;
    for (std::size_t i = 0; i < count; ++i) {
      rule.accept(block[i], lane, exact_[i].expected);
      exact_[i].got.reset();
      unjudged += exact_[i].expected.unjudged ? 1 : 0;
    }
    return unjudged;
  }

  void judge(const void* results, double known_error, BlockJudgement& all) {
    if (vectorised_) return vectorised_->judge(results, known_error, all);
    all = {.is_wrong = {}};
    for (std::size_t i = 0; i < exact_.size(); ++i) {
      auto& [expected, last, judgement] = exact_[i];
      const std::uint64_t got = load_bits(rule_->type, results, i);
      if (std::exchange(last, got) != got) judgement = rule_->judge(expected, got);
      all.is_wrong[i] = judgement.wrong ? 1 : 0;
      all.wrong += all.is_wrong[i];
      if (judgement.error > all.max_error && std::isfinite(judgement.error)) {
        all.max_error = judgement.error;
        all.worst = i;
      }
    }
  }

 private:
  struct Exact {
    Expectation expected;
    std::optional<std::uint64_t> got;  ///< The last result, to which `judgement` belongs.
    Judgement judgement;
  };

  std::optional<InputEnumeration> enumeration_;
  std::unique_ptr<BlockJudge> vectorised_;
  const Rule* rule_ = nullptr;
  std::vector<Exact> exact_;
};

namespace {

/// Copies a block of things of one size, so that the one at `turn` comes first.
void copy_turned(const unsigned char* from, std::size_t size, std::size_t turn, unsigned char* to) {
  std::rotate_copy(from, from + turn * size, from + block_size * size, to);
}

}  // namespace

/// The cases of a pack that share their dense inputs.
class DenseRun::Widths {
 public:
  Widths(const Pack& pack, std::vector<std::size_t> members)
      : pack_(pack),
        members_(std::move(members)),
        function_(*pack.cases[members_.front()]->function),
        inputs_(*pack.cases[members_.front()]->dense),
        launch_size_(dense_launch_size(inputs_)),
        judge_(function_),
        block_{.columns = inputs_.columns} {}

  std::size_t launches() const { return (inputs_.size() + launch_size_ - 1) / launch_size_; }

  void write(std::size_t launch, Bytes& in) {
    for (item_ = 0; load_block(launch); item_ += block_size) {
      for (std::size_t argument = 0; argument < function_.arguments.size(); ++argument) {
        const Parameter& parameter = function_.arguments[argument];
        const std::size_t size = parameter.span * size_of(parameter.type);
        const std::size_t column = function_.overload.column_of(argument);
        column_.resize(block_size * size);
        for (std::size_t i = 0; i < block_size; ++i) {
          for (std::size_t part = 0; part < parameter.span; ++part)
            store_bits(parameter.type, column_.data(), i * parameter.span + part, block_[i][column + part]);
        }
        for (const std::size_t member : members_) {
          const std::size_t first =
              pack_.layouts[member].arguments[argument].first(item_) * size_of(parameter.type);
          for (std::size_t turn = 0; turn < pack_.cases[member]->lanes(); ++turn)
            copy_turned(column_.data(), size, turn, &in[first + turn * column_.size()]);
        }
      }
    }
  }

  void check(std::size_t launch, const Bytes& out, std::span<Findings> findings) {
    for (item_ = 0; load_block(launch); item_ += block_size) {
      is_wrong_.assign(members_.size(), {});
      std::size_t unjudged = count_;
      for (result_ = 0; result_ < function_.results.size(); ++result_) {
        for (part_ = 0; part_ < function_.results[result_].span; ++part_) {
          unjudged = std::min(unjudged, judge_.prepare(block_, count_, function_.rules[result_], part_));
          check_copies(out, findings);
        }
      }
      for (const auto [member, wrong] : std::views::zip(members_, is_wrong_)) {
        findings[member].checked += count_;
        findings[member].unjudged += unjudged;
        findings[member].wrong += wrong.count();
      }
    }
  }

 private:
  /// Takes the block that starts at work-item `item_`, if there is one. The last input fills it up.
  bool load_block(std::size_t launch) {
    first_ = launch * launch_size_ + item_;
    if (item_ == launch_size_ || first_ >= inputs_.size()) return false;
    count_ = std::min(block_size, inputs_.size() - first_);
    block_.bits.assign_range(
        std::span(inputs_.bits).subspan(first_ * inputs_.columns, count_ * inputs_.columns));
    while (block_.size() < block_size) block_.bits.append_range(inputs_[inputs_.size() - 1]);
    return true;
  }

  /// Fills `column_` with the results of one copy of the block, in the order of their inputs.
  void read_copy(const Bytes& out, std::size_t member, std::size_t turn) {
    const Slice& slice = pack_.layouts[member].results[result_];
    const std::size_t lanes = pack_.cases[member]->lanes();
    const std::size_t size = size_of(slice.type);
    const std::size_t first_item = item_ + turn * block_size / lanes;
    const unsigned char* copy = &out[slice.first(first_item) * size];
    if (slice.strides * slice.stride != lanes) {
      gathered_.resize(block_size * size);
      for (std::size_t item = 0; item < block_size / lanes; ++item)
        std::memcpy(&gathered_[item * lanes * size], &out[(slice.first(first_item + item) + part_) * size],
                    lanes * size);
      copy = gathered_.data();
    }
    column_.resize(block_size * size);
    copy_turned(copy, size, block_size - turn, column_.data());
  }

  void check_copies(const Bytes& out, std::span<Findings> findings) {
    double known_error = infinity<double>;
    for (const std::size_t member : members_) known_error = std::min(known_error, findings[member].max_error);
    judged_.clear();
    for (const auto [member, is_wrong] : std::views::zip(members_, is_wrong_)) {
      for (std::size_t turn = 0; turn < pack_.cases[member]->lanes(); ++turn) {
        read_copy(out, member, turn);
        if (column_ != judged_) {
          std::swap(column_, judged_);
          judge_.judge(judged_.data(), known_error, judgement_);
        }
        if (judgement_.max_error > findings[member].max_error) note_worst(findings[member]);
        if (judgement_.wrong > 0) note_wrong(pack_.cases[member]->lanes(), turn, is_wrong, findings[member]);
      }
    }
  }

  std::uint64_t got(std::size_t i) const {
    return load_bits(function_.results[result_].type, judged_.data(), i);
  }

  /// The vectorised judge's error is only near the true one.
  void note_worst(Findings& findings) const {
    const Rule& rule = function_.rules[result_];
    Expectation expected;
    rule.accept(block_[judgement_.worst], part_, expected);
    findings.note_error(rule.judge(expected, got(judgement_.worst)).error, block_[judgement_.worst]);
  }

  /// Neighbours on the grid are mostly wrong in the same way, so the cause needs only a copy's first and
  /// last.
  void note_wrong(std::size_t lanes, std::size_t turn, std::bitset<block_size>& is_wrong,
                  Findings& findings) const {
    std::size_t first = block_size;
    std::size_t last = 0;
    for (std::size_t i = 0; i < count_; ++i) {
      if (judgement_.is_wrong[i] == 0) continue;
      is_wrong.set(i);
      first = std::min(first, i);
      last = i;
    }
    for (const std::size_t i : {first, last}) {
      const std::size_t place = (i + block_size - turn) % block_size;
      const std::size_t element = place % lanes + part_;
      findings.wrong_dense.push_back({first_ + i, result_, element, got(i)});
      if (findings.mismatch) continue;
      Example& example =
          findings.mismatch.emplace(item_ + (turn * block_size + place) / lanes, result_, element, got(i));
      for (std::size_t lane = 0; lane < lanes; ++lane)
        example.call.append_range(block_[(place - place % lanes + lane + turn) % block_size]);
    }
  }

  const Pack& pack_;
  std::vector<std::size_t> members_;  ///< Positions in the pack.
  const TestedFunction& function_;
  const Inputs& inputs_;
  std::size_t launch_size_;
  ListJudge judge_;

  // The block at hand: its first work-item, its first input, and how many of its inputs count.
  Inputs block_;
  std::size_t item_ = 0;
  std::size_t first_ = 0;
  std::size_t count_ = 0;
  std::vector<std::bitset<block_size>> is_wrong_;  ///< For each member, in any lane or result.

  // The result at hand, and its lane if the function mixes lanes.
  std::size_t result_ = 0;
  std::size_t part_ = 0;
  Bytes gathered_;
  Bytes column_;
  Bytes judged_;  ///< The results to which `judgement_` belongs.
  BlockJudgement judgement_;
};

DenseRun::DenseRun(Pack& pack) : pack_(pack) {
  const auto same_inputs = [&](std::size_t a, std::size_t b) {
    return pack.cases[a]->dense == pack.cases[b]->dense;
  };
  for (const auto members : std::views::iota(0UZ, pack.cases.size()) | std::views::chunk_by(same_inputs)) {
    if (!pack.cases[members.front()]->dense) continue;
    overloads_.push_back(std::make_unique<Widths>(pack, std::ranges::to<std::vector>(members)));
    launches_ = std::max(launches_, overloads_.back()->launches());
  }
}

DenseRun::~DenseRun() = default;

bool DenseRun::write_next() {
  if (launch_ == launches_) return false;
  for (const auto& widths : overloads_) widths->write(launch_, pack_.input());
  ++launch_;
  return true;
}

void DenseRun::check(const Bytes& out, std::span<Findings> findings) {
  for (const auto& widths : overloads_) widths->check(launch_ - 1, out, findings);
}

}  // namespace cruller::rows
