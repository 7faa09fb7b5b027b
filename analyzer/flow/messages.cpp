// Sinks that are no function but a message: whichever call is handed it may be the one that sends it.
#include "analyzer/flow/interpreter.hpp"
#include "analyzer/flow/words.hpp"

namespace weir::flow {
namespace {

/// Those that are written in the call's statement.
llvm::SmallVector<llvm::StringRef> literals_in(const ir::Function& function, const ir::Instruction& call) {
  llvm::SmallVector<llvm::StringRef> literals;
  for (const ir::Block& block : function.blocks) {
    for (const ir::Instruction& instruction : block.instructions) {
      if (instruction.position.line < call.position.line || instruction.position.line > call.position.end_line)
        continue;
      for (const ir::Operand& operand : instruction.operands) {
        if (operand.kind == ir::Operand::Kind::text) literals.push_back(ir::text_of(operand.name));
      }
    }
  }
  return literals;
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

bool names_message(llvm::StringRef text, const rules::MessageSink& sink) {
  return llvm::any_of(sink.words, [&](const std::string& word) { return text.contains(word); });
}

bool is_message(const Value& content, const rules::MessageSink& sink) {
  const auto names_it = [&](const Piece& piece) {
    return piece.kind == Piece::constant && names_message(piece.text(), sink);
  };
  bool found = false;
  walk(content, [&](const Content& node) { found |= has_piece(node.text, names_it); });
  return found;
}

bool is_shared(const Value& content) {
  return llvm::any_of(content->copies, [](const Piece& copy) { return node_of(copy.id).kind == Root::object; });
}

bool is_sent_by(const rules::MessageSink& sink, const ir::Function& function, const ir::Instruction& call,
                llvm::ArrayRef<Value> contents) {
  if (llvm::any_of(contents, [&](const Value& content) { return is_message(content, sink); })) return true;
  // What an argument holds is not known yet if it is shared.
  return llvm::any_of(contents, is_shared) &&
         llvm::any_of(literals_in(function, call), [&](llvm::StringRef text) { return names_message(text, sink); });
}

Text text_under(llvm::StringRef key, const Value& content, Frame& frame) {
  Text found = written_after(content->text, key);
  // What is handed over whole beside the message's name may have the key too.
  const bool is_whole =
      content->text.size() + content->copies.size() == 1 && (content->text.empty() || content->text[0].size() == 1);
  if (is_whole) join_into(found, own_text(select(content, Selector{Selector::part})));
  const Selector selector = Selector::named(Selector::key, ir::intern(key));
  walk(content, [&](const Content& node) {
    if (const Value* held = node.find(selector)) join_into(found, frame.flatten(*held));
  });
  return found;
}

}  // namespace

bool may_send(const ir::Instruction& call, const Behaviour& behaviour) {
  return !behaviour.model || has_stem(ir::text_of(call.callee.name), {"send", "write", "post"});
}

Selector serialised_document() { return Selector::named(Selector::slot, ir::intern("document")); }

void Interpreter::apply_message_sinks(const ir::Instruction& instruction, llvm::MutableArrayRef<Term> arguments) {
  if (messages_.empty()) return;
  llvm::SmallVector<Value> contents;
  for (Term& argument : arguments) {
    if (argument.type.is(ir::Type::own) || argument.type.shape == ir::Shape::number) continue;
    Value content = frame_.read(object_of(argument));
    if (const Value* document = content ? content->find(serialised_document()) : nullptr) content = *document;
    if (content) contents.push_back(std::move(content));
  }
  for (const rules::MessageSink* sink : messages_) {
    if (!is_sent_by(*sink, code_, instruction, contents)) continue;
    Text code;
    for (const Value& content : contents) join_into(code, text_under(sink->key, content, frame_));
    add_use({Use::sink, sink->rule, frame_.site, instruction.callee.name, {code}});
  }
}

}  // namespace weir::flow
