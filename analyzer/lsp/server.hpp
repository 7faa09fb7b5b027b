// The language server. It only keeps text and passes messages: each check runs in a child process, which an edit ends.
#pragma once

#include "analyzer/cli/pipeline.hpp"

namespace weir::lsp {

/// Speaks the protocol on stdin and stdout, and returns the exit status. Each check starts from `options`.
/// Without paths there, each of the editor's folders is checked as one program.
int serve(cli::CheckRequest options);

}  // namespace weir::lsp
