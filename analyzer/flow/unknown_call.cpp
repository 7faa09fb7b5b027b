// What a call does when nothing is known of its callee.
#include "analyzer/flow/interpreter.hpp"
#include "analyzer/flow/words.hpp"

namespace weir::flow {
namespace {

using ir::Type;

/// A library's object that merely holds a callable, as a lazy view does, is not one.
bool is_callable(const Type& type) {
  return type.is(Type::code) &&
         (type.is(Type::own) || type.is_pointer() || ir::text_of(type.name).ends_with("function"));
}

/// It shows text, and so does not keep it for a later call to give back.
bool sounds_like_output(ir::Name function) {
  return has_word(ir::text_of(function),
                  {"print", "println", "log", "info", "warn", "warning", "debug", "trace", "notify", "show"});
}

bool sounds_like_buffer(const Type& type) {
  return type.shape == ir::Shape::c_string ||
         has_word(ir::text_of(type.name), {"string", "str", "buffer", "buf", "builder"});
}

/// It takes other objects as its parts or its owner, and so does not write to them.
bool sounds_like_assembly(const ir::Callee& callee) {
  return callee.is(ir::Callee::constructor) ||
         has_word(ir::text_of(callee.name), {"add", "set", "insert", "install", "register", "attach", "remove"});
}

}  // namespace

class UnknownCall {
 public:
  UnknownCall(Interpreter& interpreter, const ir::Instruction& call, Terms& arguments)
      : interpreter_(interpreter), frame_(interpreter.frame_), callee_(call.callee), arguments_(arguments) {}

  Value run() {
    const llvm::StringRef name = ir::last_part(ir::text_of(callee_.name));
    // A library's wrapper of a callable, such as the result of `bind`, is called.
    if (callee_.is(ir::Callee::library) && name == "operator()" && holds_callable()) return call_held();
    // What looks like a method of a class that is not declared may be a field.
    const bool may_be_field =
        callee_.is(ir::Callee::guessed) && llvm::is_contained({"fn", "func", "function", "handler", "callback"}, name);
    const Value of_field = may_be_field && holds_callable() ? call_held() : nullptr;
    if (!callee_.is(ir::Callee::library) || callee_.is(ir::Callee::guessed))
      interpreter_.solver_.unresolved[frame_.site] = callee_.name;
    // It may be a signal, whose body a tool generates.
    if (is_receiver(0) && callee_.is(ir::Callee::own_type) && callee_.result.shape == ir::Shape::none) emit_signal();
    for (std::size_t index = 0; index < arguments_.size(); ++index) texts_.push_back(take(index));
    Value result = join(all_but(arguments_.size()), of_field);
    for (std::size_t index = 0; index < arguments_.size(); ++index) result = join(result, call_back(index));
    for (std::size_t index = 0; index < arguments_.size(); ++index) fill(index);
    return shaped(result);
  }

 private:
  bool is_receiver(std::size_t index) const { return index == 0 && callee_.is(ir::Callee::method); }

  bool holds_callable() {
    if (!is_receiver(0)) return false;
    Term object = arguments_[0];
    return !interpreter_.callables(object).empty();
  }

  Value call_held() {
    return interpreter_.call_value(arguments_[0], {arguments_.begin() + 1, arguments_.end()}, true, callee_.result);
  }

  void emit_signal() {
    for (const auto& [index, argument] : llvm::enumerate(llvm::drop_begin(arguments_))) {
      const Value value = with_hop(interpreter_.value_of(argument), {TraceStep::Kind::call, frame_.site, callee_.name});
      for (const llvm::StringRef name : {ir::text_of(callee_.name), ir::last_part(ir::text_of(callee_.name))})
        frame_.publish(extend(signal_place(name), {Selector::index, static_cast<std::uint32_t>(index)}), value);
    }
  }

  /// The text that the callee can read from an argument.
  Text take(std::size_t index) {
    Term& argument = arguments_[index];
    const Type& type = argument.type;
    if (type.is(Type::base)) {
      argument.at = frame_.step(interpreter_.place_of(argument), library_base());
      return loosen(interpreter_.text_of(argument));
    }
    // A library that is handed a whole object keeps it; it does not read its members.
    const bool handed_over = type.is(Type::own) ? type.is_pointer() : type.inner != ir::Name() && !is_receiver(index);
    if (handed_over && callee_.is(ir::Callee::library)) {
      frame_.escape(interpreter_.value_of(argument));
      if (type.is_pointer()) pointers_ = join(pointers_, interpreter_.value_of(argument));
    }
    const bool is_context = (type.is(Type::own) && (type.is_pointer() || is_receiver(index))) || is_callable(type);
    const bool opaque = is_context && type.shape != ir::Shape::untyped &&
                        (type.is(Type::own) || !type.is(Type::opaque)) && ir::text_of(type.name) != "untyped";
    return opaque ? Text() : loosen(interpreter_.text_of(argument));
  }

  Value all_but(std::size_t skipped) const {
    Text text = unknown_text();
    for (const auto& [index, each] : llvm::enumerate(texts_)) {
      if (index != skipped) join_into(text, each);
    }
    return text_value(std::move(text));
  }

  Value call_back(std::size_t index) {
    Term callable = arguments_[index];
    if (!callable.type.is(Type::code) || callable.type.is(Type::opaque) || is_receiver(index) ||
        interpreter_.callables(callable).empty())
      return nullptr;
    frame_.escape(interpreter_.value_of(callable));
    constexpr std::size_t max_callback_parameters = 8;
    const Term given{.value = join(join(all_but(index), pointers_), copy_of(world_path))};
    return text_value(
        frame_.flatten(interpreter_.call_value(callable, Terms(max_callback_parameters, given), false, {})));
  }

  bool points_to_const(Path local) const {
    const auto& variables = interpreter_.code_.variables;
    return node_of(local).first < variables.size() && !variables[node_of(local).first].type.is(Type::writable);
  }

  static bool is_own_object(const Type& type) { return type.is(Type::own) && !type.is(Type::base); }

  bool can_write(std::size_t index) const {
    const Type& type = arguments_[index].type;
    if (!type.is(Type::writable) || type.shape == ir::Shape::number) return false;
    return !is_own_object(type) || !(is_receiver(index) || callee_.is(ir::Callee::library));
  }

  bool sounds_unwritten(std::size_t index) const {
    const Type& type = arguments_[index].type;
    if (index == 0) return !sounds_like_buffer(type) && sounds_like_output(callee_.name);
    return is_receiver(0) && type.shape == ir::Shape::pointer && type.name != ir::Name() &&
           sounds_like_assembly(callee_);
  }

  /// With no declaration, every argument looks writable. Only a local is likely to be passed for its result.
  bool may_be_for_result(Term& argument) {
    const auto is_local = [](Path place) { return node_of(place).kind == Root::local && node_of(place).depth == 0; };
    const auto is_const = [&](Path place) { return points_to_const(place); };
    if (argument.type.is(Type::reference)) {
      if (!llvm::all_of(argument.at, is_local)) return false;
      if (argument.type.is_pointer() && llvm::all_of(argument.at, is_const)) return false;
    }
    return !is_own_object(argument.type) || llvm::all_of(interpreter_.object_of(argument), is_local);
  }

  void fill(std::size_t index) {
    Term& argument = arguments_[index];
    // An output iterator is passed by value.
    if (argument.type.shape == ir::Shape::object && ir::text_of(argument.type.name).ends_with("insert_iterator"))
      interpreter_.store(frame_.pointees(interpreter_.place_of(argument)), all_but(index), /*weak=*/true);
    if (!can_write(index) || sounds_unwritten(index)) return;
    if (callee_.is(ir::Callee::guessed) && !is_receiver(index) && !may_be_for_result(argument)) return;
    interpreter_.store(interpreter_.object_of(argument), all_but(index), /*weak=*/true);
  }

  /// As `mutable_name()` and `add_item()` do in generated classes, whose headers are often missing.
  bool gives_part_to_fill() const {
    const auto words = words_in(ir::text_of(callee_.name));
    return callee_.is(ir::Callee::guessed) && is_receiver(0) && words.size() > 1 &&
           (words[0] == "mutable" || (words[0] == "add" && arguments_.size() == 1));
  }

  /// The result, in the form that its type has.
  Value shaped(Value result) {
    const Type& type = callee_.result;
    if (is_scalar(type) && !type.is(Type::reference)) return unknown_value();
    if (type.is(Type::own) || type.is(Type::opaque) || type.inner != ir::Name())
      result = join(result, copy_of(world_path));
    const bool points_to_text = type.is_pointer() && !type.is(Type::own) && !type.is(Type::opaque);
    if (gives_part_to_fill())
      result = join(result, pointer_to(frame_.step(interpreter_.place_of(arguments_[0]), {Selector::any})));
    if (!type.is(Type::reference) && !points_to_text) return result;
    Paths places{interpreter_.scratch(result)};
    if (arguments_.empty() || !arguments_[0].type.is(Type::writable)) return pointer_to(places);
    // It is the first argument again, as in a chain of calls, or else a part of it.
    Term& first = arguments_[0];
    if (type.is(Type::reference) && type.name == first.type.name && type.shape != ir::Shape::untyped)
      return pointer_to(interpreter_.place_of(first));
    if (!first.type.is(Type::own) && (type.is(Type::reference) || (is_receiver(0) && type.is(Type::writable))))
      llvm::append_range(places, frame_.step(interpreter_.place_of(first), {Selector::any}));
    return pointer_to(std::move(places));
  }

  Interpreter& interpreter_;
  Frame& frame_;
  const ir::Callee& callee_;
  Terms& arguments_;
  llvm::SmallVector<Text, 4> texts_;
  /// The project's objects that were handed over, which a callback may be given back.
  Value pointers_;
};

Value call_unknown(Interpreter& interpreter, const ir::Instruction& call, Terms& arguments) {
  return UnknownCall(interpreter, call, arguments).run();
}

}  // namespace weir::flow
