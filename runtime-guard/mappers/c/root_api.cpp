#include "runtime-guard/mappers/c/bridge.hpp"

using namespace weir::c;

namespace {

weir_entry entry_for_c(const weir::Entry& entry) {
  return {static_cast<weir_entry_type>(entry.type), entry.size, entry.modified};
}

void visit_all(const std::vector<weir::Entry>& entries, weir_visitor* visit, void* context) {
  for (const weir::Entry& entry : entries) {
    const weir_entry facts = entry_for_c(entry);
    visit(entry.name.c_str(), &facts, context);
  }
}

std::string_view bytes_of(const void* content, size_t size) { return {static_cast<const char*>(content), size}; }

}  // namespace

weir_root* weir_root_declare(const char* directory, const weir_root_options* options, weir_refusal* refusal) {
  return guarded(refusal, [&] {
    weir::RootOptions chosen{.read_only = options && options->read_only != 0};
    if (options && options->max_file_bytes != 0) chosen.max_file_bytes = options->max_file_bytes;
    if (options && options->max_written_bytes != 0) chosen.max_written_bytes = options->max_written_bytes;
    return new weir_root{weir::Root(text_of(directory), chosen)};
  });
}

void weir_root_free(weir_root* root) { delete root; }

char* weir_root_read(const weir_root* root, const char* path, size_t* size, weir_refusal* refusal) {
  return guarded(refusal, [&] {
    const std::string content = *required(root).read(path);
    if (size) *size = content.size();
    return copy_for_c(content);
  });
}

int weir_root_open(const weir_root* root, const char* path, weir_refusal* refusal) {
  return guarded(refusal, [&] { return required(root).open(path)->release(); });
}

int weir_root_write(const weir_root* root, const char* path, const void* content, size_t size, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).write(path, bytes_of(content, size)).value(); });
}

int weir_root_append(const weir_root* root, const char* path, const void* content, size_t size, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).append(path, bytes_of(content, size)).value(); });
}

int weir_root_stat(const weir_root* root, const char* path, weir_entry* entry, weir_refusal* refusal) {
  return guarded(refusal, [&] { *entry = entry_for_c(*required(root).stat(path)); });
}

int weir_root_list(const weir_root* root, const char* path, weir_visitor* visit, void* context, weir_refusal* refusal) {
  return guarded(refusal, [&] { visit_all(*required(root).list(path), visit, context); });
}

int weir_root_walk(const weir_root* root, const char* path, weir_visitor* visit, void* context, weir_refusal* refusal) {
  return guarded(refusal, [&] { visit_all(*required(root).walk(path), visit, context); });
}

int weir_root_make_directory(const weir_root* root, const char* path, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).make_directory(path).value(); });
}

int weir_root_rename(const weir_root* root, const char* from, const char* to, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).rename(from, to).value(); });
}

int weir_root_remove(const weir_root* root, const char* path, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).remove(path).value(); });
}

int weir_root_remove_all(const weir_root* root, const char* path, weir_refusal* refusal) {
  return guarded(refusal, [&] { required(root).remove_all(path).value(); });
}
