// All that a test or benchmark file needs to include.
#pragma once

// Classic test files use these without including them.
#include <sys/time.h>
#include <sys/types.h>

#include <algorithm>
#include <cassert>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <iomanip>
#include <iostream>
#include <limits>
#include <string>
#include <vector>

#include "cruller/beignet.hpp"
#include "cruller/benchmark.hpp"
#include "cruller/checks.hpp"
#include "cruller/classic.hpp"
