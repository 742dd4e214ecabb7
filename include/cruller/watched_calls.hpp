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
void* cruller_clEnqueueMapBuffer(cl_command_queue commands, cl_mem buffer, cl_bool blocking,
                                 cl_map_flags flags, size_t offset, size_t bytes, cl_uint wait_count,
                                 const cl_event* wait_list, cl_event* event, cl_int* status);
void* cruller_clEnqueueMapImage(cl_command_queue commands, cl_mem image, cl_bool blocking, cl_map_flags flags,
                                const size_t* origin, const size_t* region, size_t* row_pitch,
                                size_t* slice_pitch, cl_uint wait_count, const cl_event* wait_list,
                                cl_event* event, cl_int* status);
cl_int cruller_clEnqueueUnmapMemObject(cl_command_queue commands, cl_mem memory, void* pointer,
                                       cl_uint wait_count, const cl_event* wait_list, cl_event* event);
cl_mem cruller_clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags, cl_buffer_create_type type,
                                 const void* info, cl_int* status);
cl_mem cruller_clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* format,
                             const cl_image_desc* desc, void* host, cl_int* status);
cl_int cruller_clGetMemObjectInfo(cl_mem memory, cl_mem_info name, size_t bytes, void* value,
                                  size_t* bytes_given);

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
#define clEnqueueMapBuffer cruller_clEnqueueMapBuffer
#define clEnqueueMapImage cruller_clEnqueueMapImage
#define clEnqueueUnmapMemObject cruller_clEnqueueUnmapMemObject
#define clCreateSubBuffer cruller_clCreateSubBuffer
#define clCreateImage cruller_clCreateImage
#define clGetMemObjectInfo cruller_clGetMemObjectInfo
#endif
