#pragma once

#include "model/suite.hpp"
#include "suites/rows/overload.hpp"

namespace cruller::rows {

/// The cases of all the table rows.
class RowSuite : public Suite {
 public:
  void add_table(std::string_view name, void (*table)(Rows&)) { tables_.emplace_back(name, table); }
  /// Runs the tables on first use.
  const std::vector<Overload>& overloads() const;

  void list(std::vector<Case>& cases) const override;
  float batch_cost(const Settings& settings) const override;
  void run(std::span<const Case> batch, const Environment& environment) override;

 private:
  mutable std::vector<std::pair<std::string_view, void (*)(Rows&)>> tables_;
  mutable Rows rows_;
  mutable std::vector<Overload> overloads_;
};

}  // namespace cruller::rows
