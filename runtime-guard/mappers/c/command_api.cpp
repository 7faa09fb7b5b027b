#include "runtime-guard/mappers/c/bridge.hpp"
#include "weir/command.hpp"

using namespace weir::c;

struct weir_command : weir::Command {};

weir_command* weir_command_declare(const weir_slot* shape, size_t count, const weir_command_options* options,
                                   weir_refusal* refusal) {
  return guarded(refusal, [&] {
    weir::Shape elements(count);
    for (size_t i = 0; i < count; ++i) {
      if (shape[i].type == WEIR_CONSTANT)
        elements[i] = text_of(shape[i].name);
      else
        elements[i] = slot_of(shape[i]);
    }
    const weir_command_options given = options ? *options : weir_command_options{};
    weir::CommandOptions chosen{.writes = given.writes != 0,
                                .readable = texts_of(given.readable),
                                .environment = texts_of(given.environment),
                                .dangerously_unconfined = given.dangerously_unconfined != 0};
    if (given.root) chosen.root = *given.root;
    if (given.input) chosen.input = weir::slot::text(given.input);
    if (given.timeout_ms != 0) chosen.timeout = std::chrono::milliseconds(given.timeout_ms);
    if (given.max_output_bytes != 0) chosen.max_output_bytes = given.max_output_bytes;
    return new weir_command{weir::Command(std::move(elements), std::move(chosen))};
  });
}

weir_command* weir_command_pipe(const weir_command* first, const weir_command* next, weir_refusal* refusal) {
  return guarded(refusal, [&] { return new weir_command{required(first) | required(next)}; });
}

void weir_command_free(weir_command* command) { delete command; }

int weir_command_run(const weir_command* command, const weir_value* values, size_t count, weir_output* output,
                     weir_refusal* refusal) {
  *output = {};
  return guarded(refusal, [&] {
    const weir::Output done = *required(command).run(values_of(values, count));
    *output = {done.status, copy_for_c(done.out), nullptr, done.out.size(), done.err.size()};
    output->err = copy_for_c(done.err);
  });
}

void weir_output_free(weir_output* output) {
  std::free(output->out);
  std::free(output->err);
  *output = {};
}
