#include "runtime-guard/serve/log.hpp"

#include <unistd.h>

#include <array>
#include <cstdio>
#include <ctime>
#include <mutex>

#include "runtime-guard/mappers/writing.hpp"
#include "runtime-guard/messages/quote.hpp"

namespace weir::serve {

void log_event(std::string_view event, std::initializer_list<std::pair<const char*, std::string_view>> fields,
               double milliseconds) {
  timespec now{};
  std::tm parts{};
  clock_gettime(CLOCK_REALTIME, &now);
  std::array<char, 64> text{};
  std::strftime(text.data(), text.size(), R"({"time":"%FT%T)", gmtime_r(&now.tv_sec, &parts));
  std::string line = text.data();
  std::snprintf(text.data(), text.size(), R"(.%03ldZ","event":)", now.tv_nsec / 1'000'000);
  line += text.data() + quote(event);
  for (const auto& [name, value] : fields) {
    if (!value.empty()) line.append(",\"").append(name).append("\":").append(quote(value.substr(0, 500)));
  }
  if (milliseconds >= 0)
    line.append(text.data(), std::snprintf(text.data(), text.size(), R"(,"ms":%.2f)", milliseconds));

  static std::mutex writing;
  const std::scoped_lock lock(writing);
  write_all(STDERR_FILENO, line + "}\n");
}

}  // namespace weir::serve
