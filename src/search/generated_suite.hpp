// What the suites of generated cases share. A suite turns a theme and a random stream into a `Sample`, runs
// samples in its workers, and knows how to edit one into something simpler. The rest is done here, in the
// supervisor: `reduce` tries edits on workers for as long as the failure stays, and takes the failure's cause
// from the features that are left; `search` runs ever new numbers.
//
// A name is all that travels. `random/loops/12` is the same sample on every device and under every seed, and
// `random/loops/12+c0r2f17` is that sample after three edits.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "cruller/random.hpp"
#include "model/suite.hpp"

namespace cruller::search {

/// One step towards a simpler sample. The letters stand in names.
struct Edit {
  enum class Kind : char {
    coarse = 'c',   ///< Drops whole parts, such as runs of commands. The largest come first.
    feature = 'r',  ///< Does away with each use of `features()[index]`, and changes as little else as it can.
    fine = 'f',     ///< Simplifies one detail.
  };

  Kind kind;
  std::size_t index;
};

struct SampleFile {
  std::string name;
  std::string content;
};

/// One generated case, such as a kernel with its inputs. None of this may touch the driver.
class Sample {
 public:
  virtual ~Sample() = default;

  virtual std::unique_ptr<Sample> clone() const = 0;
  /// The constructs that it uses, each once and in a fixed order. Those of a reduced sample make its cause,
  /// so they must be coarse enough to be the same for one bug, and keep their words between releases.
  virtual std::vector<std::string> features() const = 0;

  /// For coarse and fine edits.
  virtual std::size_t edit_count(Edit::Kind kind) const = 0;
  /// An edit may change nothing, or leave the sample invalid. Neither costs a run.
  virtual void apply(Edit edit) = 0;
  /// Whether the specification still defines its outcome.
  virtual bool is_valid() const = 0;

  /// For a person to read, in the failure's message. Samples with the same text must behave alike.
  virtual std::string text() const = 0;
  /// What `--repro` writes beside `repro.c`. `name` is fit for a file or a function.
  virtual std::vector<SampleFile> files(const std::string& /*name*/) const { return {}; }
};

struct Theme {
  std::string prefix;        ///< Of its cases' names: "random/loops/" or "api/sequence/maps_".
  std::uint64_t listed = 0;  ///< The numbers below this are in the default run.
  float cost = 1;            ///< As `Case::cost`.
};

/// `run` gets each case's sample from `sample_of`. The cause that it gives a failure is the symptom, which a
/// reduction keeps, so it must hold no fact that a simpler sample with the same bug would lack.
class GeneratedSuite : public Suite {
 public:
  explicit GeneratedSuite(std::vector<Theme> themes) : themes_(std::move(themes)) {}

  void list(std::vector<Case>& cases) const final;

  const std::vector<Theme>& themes() const { return themes_; }
  /// The index of the theme that a name belongs to.
  std::optional<std::size_t> theme_of(std::string_view name) const;
  /// The case of any number, with any edits. Nothing if the name is none of this suite's.
  std::optional<Case> find(const std::string& name);
  /// Throws a SetupError if the name's edits do not fit its sample.
  std::unique_ptr<Sample> sample_of(const Case& each) const;

 protected:
  /// Must give a valid sample.
  virtual std::unique_ptr<Sample> generate(std::size_t theme, Random& random) const = 0;

 private:
  std::vector<Theme> themes_;
};

/// Null for a case that is not generated.
GeneratedSuite* generator_of(const Case& each);

/// For edits of any kind.
std::size_t count_of_edits(const Sample& sample, Edit::Kind kind);

/// The name of a sample after one more edit.
std::string edited_name(std::string name, Edit edit);

}  // namespace cruller::search
