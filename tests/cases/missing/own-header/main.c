// partly parsed: the build would write the header that declares the project's own functions.
#include "generated/api.h"

void handle(const Json *request) {
  run_line(json_text(json_member(request, "arguments")));
  run_fixed("ls");
}
