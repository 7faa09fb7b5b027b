# Weir's policy for this repository. Every section is optional: remove the '#' from those that you need.
# A name matches as a suffix of the qualified name, unless it starts with '::'.
version: 1

# Where model or tool text enters, besides the protocols and SDKs that Weir knows.
#sources:
#  - {function: acme::Llm::complete, taints: return}

# Your own functions that interpret text. Arguments count from 0; 'weir explain' lists the rules.
#sinks:
#  - {function: acme::run_script, args: [0], rule: shell}

# Your own functions that make text safe, for the named rules only.
#mappers:
#  - {function: acme::resolve_in_workspace, rules: [path], reason: opens beneath the workspace}

# Findings that you accept. The entry is a tool's name or its handler's, and one waiver covers one tool.
#waivers:
#  - {entry: BashTool::execute, rule: shell, reason: a shell by design, expires: 2030-12-31}

# Files to leave out, and files to analyse although they look like a library's. Patterns are as in .gitignore.
#exclude: [examples/]
#include: [third_party/our_fork/]

# A scan with a gap exits 3, unless the gap is accepted: no-sources, partly-parsed or skipped.
#accept:
#  - {gap: partly-parsed, files: [src/windows/], reason: needs the Windows SDK}
