#include "libfilter/process/control_hub.hpp"

#include <poll.h>

#include <algorithm>

#include "libfilter/process/control_messages.hpp"
#include "libfilter/stream/wire_errors.hpp"

namespace filter {
namespace {

std::string route_part(std::string name) {
  name.erase(0, name.rfind('/') + 1);
  std::ranges::replace_if(name, [](char c) { return c == '|' || c == '#'; }, '_');
  return name;
}

}  // namespace

Channel ControlHub::add(const std::vector<std::string>& names, bool is_tool) {
  std::vector<std::string> routes;
  for (const std::string& name : names) {
    route_ += (route_.empty() ? "" : "|") + route_part(name);
    routes.push_back(route_);
  }
  Link& link = links_.emplace_back();
  link.route = route_;
  if (!is_tool) {
    link.readiness.emplace();
    return {};
  }
  auto [ours, theirs] = Channel::make_pair();
  ours.send(packed(oversight_.terms, routes));
  link.channel = std::move(ours);
  link.open = true;
  return std::move(theirs);
}

int ControlHub::descriptor(size_t process) const {
  return links_[process].open ? links_[process].channel.descriptor() : -1;
}

void ControlHub::serve(size_t process) {
  Link& link = links_[process];
  const std::optional<std::string> message = link.channel.receive();
  link.open = message.has_value();
  if (!message) return;
  WireReader wire(*message);
  switch (wire.get_choice(Report::tallied)) {
    case Report::ready: link.readiness = unpacked<Readiness>(wire); break;
    case Report::skipped: judge(link, wire); break;
    case Report::outdated: {
      std::vector<std::string> routes;
      while (!wire.rest().empty()) routes.emplace_back(wire.get_text());
      link.channel.send(oversight_.supervisor->will_redo(routes) ? "yes" : "");
      break;
    }
    case Report::committed: oversight_.supervisor->committed(decode_mark(wire.get_text())); break;
    case Report::failed:
      if (cause_) break;
      cause_ = get_error(wire);
      if (oversight_.supervisor != nullptr) oversight_.supervisor->failed(*cause_);
      break;
    case Report::tallied: link.tallies = wire.get_array<Tally>(); break;
  }
}

void ControlHub::judge(const Link& link, WireReader& wire) const {
  const std::string route(wire.get_text());
  WireWriter verdict;
  try {
    oversight_.supervisor->skipped(route, get_rejects(wire));
  } catch (const Error& error) {
    put_error(verdict, error);
  }
  link.channel.send(verdict.bytes());
}

void ControlHub::drain(size_t process) {
  for (pollfd watched = {descriptor(process), POLLIN, 0}; links_[process].open && poll(&watched, 1, 0) > 0;)
    serve(process);
  links_[process].open = false;
  // One that only printed its help, say.
  if (!links_[process].readiness) links_[process].readiness.emplace();
}

void ControlHub::hang_up() const {
  for (const Link& link : links_) link.channel.hang_up();
}

bool ControlHub::are_all_ready() const {
  return std::ranges::all_of(links_, [](const Link& link) { return link.readiness.has_value(); });
}

bool ControlHub::takes_marks(size_t process) const {
  if (process == links_.size() || !links_[process].readiness.value_or(Readiness()).reads_records)
    return false;
  if (process == 0) return !oversight_.route.empty();
  return links_[process - 1].readiness.value_or(Readiness()).writes_records;
}

std::vector<LineEnd> ControlHub::ends() const {
  std::vector<LineEnd> ends;
  if (!oversight_.route.empty() && !takes_marks(0)) ends.push_back({oversight_.route});
  for (size_t i = 0; i < links_.size(); ++i) {
    const Readiness readiness = links_[i].readiness.value_or(Readiness());
    ends.insert(ends.end(), readiness.ends.begin(), readiness.ends.end());
    if (readiness.writes_records && !takes_marks(i + 1)) ends.push_back({links_[i].route});
  }
  return ends;
}

void ControlHub::begin(const std::vector<LineEnd>& ends) const {
  for (size_t i = 0; i < links_.size(); ++i)
    links_[i].channel.send(packed(Plan{!takes_marks(i), !takes_marks(i + 1), ends}));
}

}  // namespace filter
