#include "suites/rows/exhaustive/tiles.hpp"

#include <cstdlib>

#include "suites/rows/pack.hpp"

namespace cruller::rows {
namespace {

constexpr std::size_t page = 4096;

void enqueue(const Context& context, cl_command_queue queue, cl_kernel kernel, const Layout& layout) {
  const KernelSection section{&layout};
  const Launch range = launch_range({&section, 1});
  // The driver chooses the groups unless local memory depends on them.
  const auto group = local_bytes(layout) > 0
                         ? local_size(range, context.device(), context.largest_group(kernel))
                         : std::vector<std::size_t>();
  context.launch_on(queue, kernel, {range.global, group});
}

void enqueue_write(cl_command_queue queue, const Memory& buffer, std::size_t bytes, const void* host) {
  CRULLER_CL(clEnqueueWriteBuffer, queue, buffer.get(), CL_FALSE, 0, bytes, host, 0, nullptr, nullptr);
}

Event enqueue_read(cl_command_queue queue, const Memory& buffer, std::size_t at, std::size_t bytes,
                   void* host) {
  cl_event event = nullptr;
  CRULLER_CL(clEnqueueReadBuffer, queue, buffer.get(), CL_FALSE, at, bytes, host, 0, nullptr, &event);
  return Event(event);
}

void wait_for(const Event& event) {
  cl_event handle = event.get();
  CRULLER_CL(clWaitForEvents, 1, &handle);
}

class SharedTile : public Tile {
 public:
  SharedTile(const Context& context, std::span<const Layout> layouts, BufferSizes sizes)
      : context_(context),
        queue_(context.create_queue(0)),
        layouts_(layouts),
        in_(context, sizes.in),
        out_(context, sizes.out) {}
  // The device must be done with the memory, also after an error.
  ~SharedTile() override { clFinish(queue_.get()); }

  unsigned char* input() override { return in_.host.get(); }

  void submit(std::span<const Kernel> kernels, std::uint32_t /*first_input*/) override {
    cl_command_queue queue = queue_.get();
    // A transfer between a buffer and its own host memory only tells the driver who owns the contents.
    for (const InPlace* each : {&in_, &out_})
      enqueue_write(queue, each->buffer, each->bytes, each->host.get());
    for (std::size_t index = 0; index < kernels.size(); ++index) {
      set_arguments(kernels[index].get(), in_.buffer.get(), out_.buffer.get());
      enqueue(context_, queue, kernels[index].get(), layouts_[index]);
    }
    done_ = enqueue_read(queue, out_.buffer, 0, out_.bytes, out_.host.get());
    CRULLER_CL(clFlush, queue);
  }

  void wait() override { wait_for(done_); }
  unsigned char* output(std::size_t layout, std::size_t result) override {
    return out_.host.get() + layouts_[layout].results[result].at;
  }
  bool is_poisoned_by_host() const override { return true; }

 private:
  struct InPlace {
    InPlace(const Context& context, std::size_t least)
        : bytes(round_up(least, page)),
          host(static_cast<unsigned char*>(std::aligned_alloc(page, bytes)), std::free) {
      if (!host) throw std::bad_alloc();
      std::fill_n(host.get(), bytes, poison_byte);
      buffer = context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, bytes, host.get());
    }

    std::size_t bytes;
    std::unique_ptr<unsigned char, void (*)(void*)> host;
    Memory buffer;
  };

  const Context& context_;
  Queue queue_;
  std::span<const Layout> layouts_;
  InPlace in_;
  InPlace out_;
  Event done_;
};

/// Host memory that the device can reach directly.
class Pinned {
 public:
  Pinned(const Context& context, cl_command_queue queue, std::size_t bytes)
      : queue_(queue), buffer_(context.create_buffer(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes)) {
    host_ = CRULLER_CL_CREATE(clEnqueueMapBuffer, queue, buffer_.get(), CL_TRUE, CL_MAP_READ | CL_MAP_WRITE,
                              0, bytes, 0, nullptr, nullptr);
  }
  Pinned(const Pinned&) = delete;
  ~Pinned() {
    clEnqueueUnmapMemObject(queue_, buffer_.get(), host_, 0, nullptr, nullptr);
    clFinish(queue_);
  }

  unsigned char* data() const { return static_cast<unsigned char*>(host_); }

 private:
  cl_command_queue queue_;
  Memory buffer_;
  void* host_ = nullptr;
};

class StagedTile : public Tile {
 public:
  StagedTile(Context& context, std::span<const Layout> layouts, BufferSizes sizes, InputWriter writer)
      : context_(context),
        layouts_(layouts),
        sizes_(sizes),
        queue_(context.create_queue(0)),
        in_(context.create_buffer(CL_MEM_READ_WRITE, sizes.in)),
        out_(context.create_buffer(CL_MEM_READ_WRITE, sizes.out)),
        marks_(context.create_buffer(CL_MEM_READ_WRITE, marks_bytes())),
        host_in_(context, queue_.get(), marks_bytes() + (writer == InputWriter::device ? 0 : sizes.in)),
        host_out_(layouts.size()),
        must_read_(layouts.size(), true) {
    cl_program helpers = context.cached_program("builtins/stream.cl");
    if (writer == InputWriter::device) count_ = context.create_kernel(helpers, "count_up");
    compare_ = context.create_kernel(helpers, "mark_difference");
    fill(marks_, marks_bytes(), 0);
    choose_what_to_compare();
    own_copy_ = must_read_;
  }

  unsigned char* input() override { return count_ ? nullptr : host_in_.data() + marks_bytes(); }

  void submit(std::span<const Kernel> kernels, std::uint32_t first_input) override {
    if (count_) {
      const std::size_t inputs = layouts_.front().items * layouts_.front().arguments.front().count;
      last_input_ = static_cast<cl_uint>(first_input + inputs - 1);
      set_arguments(count_.get(), in_.get(), first_input, marks_.get());
      context_.launch_on(queue_.get(), count_.get(), {{&inputs, 1}});
    } else {
      enqueue_write(queue_.get(), in_, sizes_.in, input());
    }
    fill(out_, sizes_.out, poison_byte);
    for (std::size_t index = 0; index < kernels.size(); ++index) {
      set_arguments(kernels[index].get(), in_.get(), out_.get());
      enqueue(context_, queue_.get(), kernels[index].get(), layouts_[index]);
    }
    compare();
    for (std::size_t index = 0; index < kernels.size(); ++index) {
      if (must_read_[index]) read(index);
    }
    read_marks();
  }

  void wait() override {
    wait_for(done_);
    if (count_ && mark(0) != last_input_)
      throw CountingFailed("the kernel that writes the inputs did not run");
    for (std::size_t index = 0; index < layouts_.size(); ++index) {
      own_copy_[index] = must_read_[index] || !is_marked_same(index);
      if (own_copy_[index] && !must_read_[index]) read(index);
    }
    wait_for(done_);
  }

  unsigned char* output(std::size_t layout, std::size_t result) override {
    return host_out_[own_copy_[layout] ? layout : 0]->data() + layouts_[layout].results[result].at -
           start(layout);
  }
  bool is_poisoned_by_host() const override { return false; }

 private:
  std::size_t marks_bytes() const { return round_up(2 * layouts_.size() * sizeof(cl_uint), 64); }
  std::uint64_t mark(std::size_t index) const { return load_bits(Scalar::u32, host_in_.data(), index); }
  static cl_uint vectors(std::size_t bytes) { return static_cast<cl_uint>(bytes / sizeof(cl_uint4)); }
  std::size_t start(std::size_t layout) const { return layouts_[layout].results.front().at; }
  std::size_t size(std::size_t layout) const {
    return layouts_[layout].results.back().at + layouts_[layout].results.back().bytes - start(layout);
  }

  void fill(const Memory& buffer, std::size_t bytes, unsigned char byte, std::size_t at = 0) const {
    const cl_uint pattern = byte * 0x01010101U;
    CRULLER_CL(clEnqueueFillBuffer, queue_.get(), buffer.get(), &pattern, sizeof pattern, at, bytes, 0,
               nullptr, nullptr);
  }

  void read(std::size_t layout) {
    if (!host_out_[layout])
      host_out_[layout] = std::make_unique<Pinned>(context_, queue_.get(), size(layout));
    done_ = enqueue_read(queue_.get(), out_, start(layout), size(layout), host_out_[layout]->data());
  }

  void compare() {
    if (layouts_.size() == 1) return;
    set_arguments(compare_.get(), out_.get(), starts_.get(), vectors(size(0)), marks_.get(), ++stamp_);
    const std::size_t items[] = {round_up(vectors(size(0)), 256), layouts_.size() - 1};
    context_.launch_on(queue_.get(), compare_.get(), {items});
  }

  void read_marks() {
    done_ = enqueue_read(queue_.get(), marks_, 0, marks_bytes(), host_in_.data());
    CRULLER_CL(clFlush, queue_.get());
  }

  bool is_marked_same(std::size_t layout) const {
    return mark(2 * layout) != stamp_ && mark(2 * layout + 1) == stamp_;
  }

  /// The device is under test, so its comparison is used only where it has found a planted bit.
  void choose_what_to_compare() {
    fill(out_, sizes_.out, poison_byte);
    std::vector<cl_uint> starts(layouts_.size(), vectors(start(0)));
    for (std::size_t layout = 1; layout < layouts_.size(); ++layout) {
      // One of another size is compared with the first itself, and so fails the trial.
      if (size(layout) != size(0)) continue;
      starts[layout] = vectors(start(layout));
      fill(out_, sizeof(cl_uint), poison_byte ^ 1, start(layout) + size(layout) - layout * sizeof(cl_uint));
    }
    starts_ = context_.create_buffer(CL_MEM_READ_ONLY | CL_MEM_COPY_HOST_PTR, starts.size() * sizeof(cl_uint),
                                     starts.data());
    compare();
    read_marks();
    wait_for(done_);
    for (std::size_t layout = 1; layout < layouts_.size(); ++layout)
      must_read_[layout] = is_marked_same(layout);
  }

  const Context& context_;
  std::span<const Layout> layouts_;
  BufferSizes sizes_;
  Queue queue_;
  Kernel count_;
  Kernel compare_;
  Memory starts_;
  Memory in_;
  Memory out_;
  Memory marks_;
  Pinned host_in_;  ///< The marks come back to its start.
  std::vector<std::unique_ptr<Pinned>> host_out_;
  std::vector<bool> own_copy_;
  std::vector<bool> must_read_;
  cl_uint stamp_ = 0;
  cl_uint last_input_ = 0;
  Event done_;
};

}  // namespace

std::unique_ptr<Tile> shared_tile(const Context& context, std::span<const Layout> layouts,
                                  BufferSizes sizes) {
  return std::make_unique<SharedTile>(context, layouts, sizes);
}

std::unique_ptr<Tile> staged_tile(Context& context, std::span<const Layout> layouts, BufferSizes sizes,
                                  InputWriter writer) {
  return std::make_unique<StagedTile>(context, layouts, sizes, writer);
}

}  // namespace cruller::rows
