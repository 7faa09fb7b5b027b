// Sinks that are no function but a message: whichever call is handed it may be the one that sends it.
#include "analyzer/flow/interpreter.hpp"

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

}  // namespace

bool may_send(const ir::Instruction& call, const Behaviour& behaviour) {
  const std::string name = ir::last_part(ir::text_of(call.callee.name)).lower();
  return !behaviour.model || llvm::any_of(std::array{"send", "write", "post"},
                                          [&](const char* verb) { return name.find(verb) != std::string::npos; });
}

Selector serialised_document() { return Selector::named(Selector::slot, ir::intern("document")); }

void Interpreter::apply_message_sinks(const ir::Instruction& instruction, llvm::MutableArrayRef<Term> arguments) {
  if (messages_.empty()) return;
  llvm::SmallVector<Value> contents;
  for (Term& argument : arguments) {
    if (argument.type.is(ir::Type::own) || argument.type.shape == ir::Shape::number) continue;
    const Value content = frame_.read(object_of(argument));
    const Value* document = content ? content->find(serialised_document()) : nullptr;
    contents.push_back(document ? *document : content);
  }
  for (const rules::MessageSink* sink : messages_) {
    const auto is_its_name = [&](llvm::StringRef text) {
      return llvm::any_of(sink->words, [&](const std::string& word) { return text.contains(word); });
    };
    const auto names_it = [&](const Piece& piece) {
      return piece.kind == Piece::constant && is_its_name(piece.text());
    };
    const auto is_message = [&](const Value& content) {
      bool found = false;
      walk(content, [&](const Content& node) { found |= has_piece(node.text, names_it); });
      return found;
    };
    // What an argument holds is not known yet if it is shared.
    const auto is_shared = [](const Value& content) {
      return content &&
             llvm::any_of(content->copies, [](const Piece& copy) { return node_of(copy.id).kind == Root::object; });
    };
    if (llvm::none_of(contents, is_message) &&
        !(llvm::any_of(contents, is_shared) && llvm::any_of(literals_in(code_, instruction), is_its_name)))
      continue;
    Text code;
    const Selector key = Selector::named(Selector::key, ir::intern(sink->key));
    for (const Value& content : contents) {
      if (!content) continue;
      join_into(code, written_after(content->text, sink->key));
      // What is handed over whole beside the message's name may have the key too.
      const bool is_whole =
          content->text.size() + content->copies.size() == 1 && (content->text.empty() || content->text[0].size() == 1);
      if (is_whole) join_into(code, own_text(select(content, Selector{Selector::part})));
      walk(content, [&](const Content& node) {
        if (const Value* held = node.find(key)) join_into(code, frame_.flatten(*held));
      });
    }
    add_use({Use::sink, sink->rule, frame_.site, instruction.callee.name, {code}});
  }
}

}  // namespace weir::flow
