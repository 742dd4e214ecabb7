#include "launch/guards.hpp"

#include "repro/recorder.hpp"

namespace cruller {

void check_guards(const GuardedBuffer& buffer, const Context& context, std::string_view remark) {
  const std::optional<GuardDamage> damage = buffer.damage(context);
  if (!damage) return;
  repro::expect(std::as_bytes(std::span(damage->guards)), damage->first,
                {.label = damage->text, .accepted = Accepted().add(damage->required)});
  throw Failure(damage->text + std::string(remark),
                Cause(FailureKind::invalid_access)
                    .add("write", damage->is_before_start ? "before the start" : "past the end"));
}

}  // namespace cruller
