// Sinks that are no function but a message: whichever call is handed it may be the one that sends it.
#include "analyzer/flow/interpreter.hpp"

namespace weir::flow {
namespace {

bool may_send(const ir::Instruction& call, const Behaviour& behaviour) {
  const std::string name = ir::last_part(ir::text_of(call.callee.name)).lower();
  return !behaviour.model || behaviour.uses(rules::Verb::write) ||
         llvm::any_of(std::array{"send", "write", "post"},
                      [&](const char* verb) { return name.find(verb) != std::string::npos; });
}

/// The holes between `"key":` and the next key of a message that is written out as text.
Text written_after(const Text& message, llvm::StringRef key) {
  Text found;
  for (const Spelling& spelling : message) {
    for (bool inside = false; const Piece& piece : spelling) {
      if (piece.is_hole() && inside) join_into(found, {{Piece(), piece}}, Join::keeping_holes);
      if (piece.kind != Piece::constant) continue;
      const std::size_t colon = piece.text().rfind("\":");
      if (colon != llvm::StringRef::npos) inside = piece.text().take_front(colon).ends_with(("\"" + key).str());
    }
  }
  return found;
}

}  // namespace

Selector serialised_document() { return Selector::named(Selector::slot, ir::intern("document")); }

void Interpreter::apply_message_sinks(const ir::Instruction& instruction, const Behaviour& behaviour,
                                      Terms& arguments) {
  if (messages_.empty() || !may_send(instruction, behaviour)) return;
  llvm::SmallVector<Value> contents;
  for (Term& argument : arguments) {
    if (argument.type.is(ir::Type::own) || is_scalar(argument.type)) continue;
    const Value content = frame_.read(object_of(argument));
    const Value* document = content ? content->find(serialised_document()) : nullptr;
    contents.push_back(document ? *document : content);
  }
  for (const rules::MessageSink* sink : messages_) {
    const auto names_it = [&](const Piece& piece) {
      return piece.kind == Piece::constant &&
             llvm::any_of(sink->words, [&](const std::string& word) { return piece.text().contains(word); });
    };
    const auto is_message = [&](const Value& content) {
      bool found = false;
      walk(content, [&](const Content& node) { found |= has_piece(node.text, names_it); });
      return found;
    };
    if (llvm::none_of(contents, is_message)) continue;
    Text code;
    const Selector key = Selector::named(Selector::key, ir::intern(sink->key));
    for (const Value& content : contents) {
      if (!content) continue;
      join_into(code, written_after(content->text, sink->key));
      // What is handed over whole beside the message's name may have the key too.
      const bool is_open =
          content->text.size() + content->copies.size() == 1 && (content->text.empty() || content->text[0].size() == 1);
      if (is_open) join_into(code, own_text(select(content, Selector{Selector::part})));
      walk(content, [&](const Content& node) {
        if (const Value* held = node.find(key)) join_into(code, frame_.flatten(*held));
      });
    }
    add_use({Use::sink, sink->rule, frame_.site, instruction.callee.name, {code}});
  }
}

}  // namespace weir::flow
