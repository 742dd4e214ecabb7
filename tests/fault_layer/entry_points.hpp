// What the loader calls in a layer. Both of the tests' layers are built with it.
#pragma once

#include "cruller/opencl.hpp"

#include <CL/cl_layer.h>

/// Each layer defines this. `table` starts as a copy of `driver`, and is what programs then call.
void install_layer(const cl_icd_dispatch* driver, cl_icd_dispatch& table);
