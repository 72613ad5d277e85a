#include "libfilter/process/control_client.hpp"

#include <fcntl.h>

#include <cstdlib>

#include "libfilter/process/control_messages.hpp"
#include "libfilter/stream/wire_errors.hpp"

namespace filter {
namespace {

WireWriter begin_report(Report report) {
  WireWriter wire;
  wire.put(report);
  return wire;
}

}  // namespace

std::unique_ptr<ControlClient> ControlClient::inherit() {
  const char* const version = std::getenv(control_variable);
  if (version == nullptr) return nullptr;
  if (version != control_version)
    fail(ErrorClass::system, "this tool and the one that started it are of different releases of Sluice");
  // Neither is meant for the programs that this one starts.
  unsetenv(control_variable);
  fcntl(3, F_SETFD, FD_CLOEXEC);
  return std::make_unique<ControlClient>(Channel(Descriptor(3)));
}

ControlClient::ControlClient(Channel channel) : channel_(std::move(channel)) {
  const std::string message = answer();
  WireReader wire(message);
  unpack(wire, terms_);
  unpack(wire, routes_);
}

Plan ControlClient::ready(const Readiness& readiness) {
  const std::string message = ask(packed(Report::ready, readiness));
  WireReader wire(message);
  return unpacked<Plan>(wire);
}

void ControlClient::skipped(const std::string& route, std::span<const Reject> rejects) {
  WireWriter wire = begin_report(Report::skipped);
  wire.put_text(route);
  put_rejects(wire, rejects);
  const std::string message = ask(wire.bytes());
  if (WireReader refusal(message); !message.empty()) throw get_error(refusal);
}

void ControlClient::committed(const Mark& mark) { tell(packed(Report::committed, encode_mark(mark))); }

bool ControlClient::will_redo(const std::vector<std::string>& routes) {
  WireWriter wire = begin_report(Report::outdated);
  for (const std::string& route : routes) wire.put_text(route);
  return !ask(wire.bytes()).empty();
}

void ControlClient::failed(const Error& error) {
  WireWriter wire = begin_report(Report::failed);
  put_error(wire, error);
  tell(wire.bytes());
}

void ControlClient::tallied(const std::vector<Tally>& tallies) {
  WireWriter wire = begin_report(Report::tallied);
  wire.put_array(tallies);
  tell(wire.bytes());
}

void ControlClient::tell(std::string_view message) {
  const std::lock_guard lock(mutex_);
  channel_.send(message);
}

std::string ControlClient::ask(std::string_view message) {
  const std::lock_guard lock(mutex_);
  channel_.send(message);
  return answer();
}

std::string ControlClient::answer() const {
  std::optional<std::string> message = channel_.receive();
  if (!message) fail(ErrorClass::upstream, "the run was stopped");
  return std::move(*message);
}

}  // namespace filter
