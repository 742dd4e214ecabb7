// How a pair asks what the device offers.
#include "base/text.hpp"
#include "cruller/checks.hpp"
#include "helper/state.hpp"

namespace cruller {
namespace {

int offered(std::string_view lack) {
  if (!lack.empty()) helper::state().missing_capability = lack;
  return lack.empty() ? 1 : 0;
}

}  // namespace

void skip(std::string_view reason) { throw Skip(std::string(reason)); }

void require(std::string_view extension_or_feature) {
  if (!test_device().has(extension_or_feature)) skip(format("needs {}", extension_or_feature));
}

void require(Scalar type) {
  if (const std::string_view lack = test_device().lacks(type); !lack.empty()) skip(lack);
}

}  // namespace cruller

int cl_check_half() { return cruller::offered(cruller::test_device().lacks(cruller::Scalar::f16)); }
int cl_check_double() { return cruller::offered(cruller::test_device().lacks(cruller::Scalar::f64)); }
