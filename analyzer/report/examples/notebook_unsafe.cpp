#include <unistd.h>

#include <nlohmann/json.hpp>

void run_notebook(const nlohmann::json& request) {
  const std::string notebook = request["params"]["arguments"]["notebook"];
  execlp("jupyter", "jupyter", "execute", notebook.c_str(), nullptr);
}
