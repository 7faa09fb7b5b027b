// As popen() for reading. The stream is a temporary file, with the wait status stored ahead of the output.
inline std::FILE* popen_typed(const weir::Shape& shape, const weir::Values& values, bool writes = false) {
  const weir::Output output = run_typed(shape, values, writes);
  const int status = output.status << 8;
  std::FILE* stream = std::tmpfile();
  if (!stream) return nullptr;
  std::fwrite(&status, sizeof status, 1, stream);
  std::fwrite(output.out.data(), 1, output.out.size(), stream);
  if (std::fseek(stream, sizeof status, SEEK_SET) == 0 && !std::ferror(stream)) return stream;
  std::fclose(stream);
  return nullptr;
}

inline int pclose_typed(std::FILE* stream) noexcept {
  int status = 0;
  std::rewind(stream);
  if (std::fread(&status, sizeof status, 1, stream) != 1) status = -1;
  std::fclose(stream);
  return status;
}
