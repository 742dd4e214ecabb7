#pragma once

#include "../utest_helper.hpp"
