// Runs one program with no shell, confined to the working directory. A refusal is told on stderr.
inline weir::Output run_typed(const weir::Shape& shape, const weir::Values& values, bool writes) {
  weir::Output output;
  try {
    weir::CommandOptions options;
    options.writes = writes;
    output = weir::Command(weir::Root("."), shape, options).run(values).value();
  } catch (const weir::Refused& refused) {
    output.status = 126;
    output.err = std::string(refused.what()) + "\n";
  }
  std::fwrite(output.err.data(), 1, output.err.size(), stderr);
  return output;
}
