#pragma once

#include "../utest_file_map.hpp"
