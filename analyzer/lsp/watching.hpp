// Which changes on the disk call for a new check. The editor reports them all, since no glob can ask for folders, and
// a folder that is moved or removed is one event, with none for its files.
#pragma once

#include <llvm/Support/JSON.h>

#include "analyzer/cli/pipeline.hpp"

namespace weir::lsp {

/// The parameters of `client/registerCapability`.
llvm::json::Object watch_everything();

/// Takes the parameters of `workspace/didChangeWatchedFiles`.
bool may_change_findings(const llvm::json::Object& params, const cli::CheckRequest& request);

}  // namespace weir::lsp
