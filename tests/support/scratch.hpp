#pragma once

#include "platform/temporary_folder.hpp"

namespace cruller::testing {

using Scratch = TemporaryFolder;

}  // namespace cruller::testing
