// A test's own calls that the harness must see, so that it never releases a handle a second time and a
// guarded buffer behaves like a plain one.
#pragma once

#include "cruller/opencl.hpp"

cl_int cruller_clRetainMemObject(cl_mem memory);
cl_int cruller_clReleaseMemObject(cl_mem memory);
cl_int cruller_clRetainKernel(cl_kernel handle);
cl_int cruller_clReleaseKernel(cl_kernel handle);
cl_int cruller_clRetainProgram(cl_program handle);
cl_int cruller_clReleaseProgram(cl_program handle);
cl_int cruller_clRetainSampler(cl_sampler sampler);
cl_int cruller_clReleaseSampler(cl_sampler sampler);
cl_int cruller_clRetainEvent(cl_event event);
cl_int cruller_clReleaseEvent(cl_event event);

#ifndef CRULLER_UNWATCHED_CALLS
#define clRetainMemObject cruller_clRetainMemObject
#define clReleaseMemObject cruller_clReleaseMemObject
#define clRetainKernel cruller_clRetainKernel
#define clReleaseKernel cruller_clReleaseKernel
#define clRetainProgram cruller_clRetainProgram
#define clReleaseProgram cruller_clReleaseProgram
#define clRetainSampler cruller_clRetainSampler
#define clReleaseSampler cruller_clReleaseSampler
#define clRetainEvent cruller_clRetainEvent
#define clReleaseEvent cruller_clReleaseEvent
#endif
