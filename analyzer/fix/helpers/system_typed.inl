// As system(): prints the output, and returns a wait status.
inline int system_typed(const weir::Shape& shape, const weir::Values& values, bool writes = false) {
  const weir::Output output = run_typed(shape, values, writes);
  std::fwrite(output.out.data(), 1, output.out.size(), stdout);
  std::fflush(stdout);
  return output.status << 8;
}
