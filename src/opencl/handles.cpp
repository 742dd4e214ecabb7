#include "opencl/handles.hpp"

namespace cruller {

void Releaser::operator()(cl_device_id sub_device) const { clReleaseDevice(sub_device); }
void Releaser::operator()(cl_context context) const { clReleaseContext(context); }
void Releaser::operator()(cl_command_queue queue) const { clReleaseCommandQueue(queue); }
void Releaser::operator()(cl_program program) const { clReleaseProgram(program); }
void Releaser::operator()(cl_kernel kernel) const { clReleaseKernel(kernel); }
void Releaser::operator()(cl_mem memory) const { clReleaseMemObject(memory); }
void Releaser::operator()(cl_sampler sampler) const { clReleaseSampler(sampler); }
void Releaser::operator()(cl_event event) const { clReleaseEvent(event); }

}  // namespace cruller
