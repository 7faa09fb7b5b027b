// The caller's handle on weir-proxy, which serves one task. It is a program of its own so that the bytes which a task
// sends are never parsed in the caller.
#pragma once

#include "runtime-guard/sandbox/helper_process.hpp"
#include "runtime-guard/sandbox/wire.hpp"

namespace weir::sandbox {

class Proxy {
 public:
  Proxy(const ProxyRules& rules, const Descriptor& listener) : process_("weir-proxy") {
    send(process_.socket(), rules, {listener.get()});
    if (!answer()) throw Failure("the program weir-proxy did not start: it lacks a library, or is of another version");
  }

  std::vector<std::string> refusals() const {
    send(process_.socket(), ProxyRefusals{});
    return answer().value_or(ProxyRefusals{{"later requests: the proxy was killed"}}).lines;
  }

 private:
  std::optional<ProxyRefusals> answer() const {
    std::vector<Descriptor> none;
    return receive<ProxyRefusals>(process_.socket(), none);
  }

  HelperProcess process_;
};

}  // namespace weir::sandbox
