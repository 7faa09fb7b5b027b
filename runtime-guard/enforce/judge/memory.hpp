// The untrusted strings that a session has seen, and where they stand in a text.
#pragma once

#include <bitset>
#include <cstdint>
#include <list>
#include <map>
#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

namespace weir::enforcement {

/// One request from the model.
struct Call {
  std::string tool;
  bool in_flight = true;
  /// Why a sink was refused for it.
  std::string refusal;
  /// The same, where it may have been another of several calls that reached the sink.
  std::string possible_refusal;
};

struct Origin {
  std::shared_ptr<Call> call;
  std::string argument;
};

/// How a server may have turned an argument into the string.
enum class Form : std::uint8_t {
  text,
  escaped,  ///< With its quotes escaped, which may be right for one place and wrong for another.
  path,     ///< Normalised or resolved. Counts only in paths.
  tail,     ///< What is left of `../x` once it is joined to a folder and normalised. Counts only in paths.
  host,     ///< The host of a URL. Counts only as a host.
};

struct Needle {
  std::string text;
  /// Letters, digits and the punctuation of names: it cannot change the structure of any language.
  bool plain = false;
  /// One bit for each Form.
  std::uint8_t forms = 0;
  /// It has been seen as one argument of a program, which may then go on to open paths of its own.
  mutable bool passed = false;
  /// The latest is last.
  std::vector<Origin> origins;

  bool has(Form form) const { return (forms >> static_cast<unsigned>(form) & 1U) != 0; }
  bool in_flight() const;
};

struct Match {
  const Needle* needle;
  std::size_t begin, end;

  std::size_t size() const { return end - begin; }
};

struct TooComplex : std::runtime_error {
  TooComplex() : std::runtime_error("is in a text too large or too deeply nested to check") {}
};

struct MemoryLimits {
  std::size_t strings = 100'000;
  std::size_t bytes = 64U << 20U;
};

/// Past its limits it forgets the string least recently sent, but none of a call in flight.
class Memory {
 public:
  explicit Memory(MemoryLimits limits = {}) : limits_(limits) {}

  void add(std::string_view text, Form form, const Origin& origin);
  /// In order of position. A plain string counts only as whole words, and a long one also where the text cuts it short.
  /// Throws TooComplex.
  std::vector<Match> find(std::string_view text) const;

  const std::list<Needle>& needles() const { return by_age_; }
  /// Calls in flight hold four times what it should.
  bool is_overfull() const { return by_age_.size() > 4 * limits_.strings || bytes_ > 4 * limits_.bytes; }
  /// How often a string has become the newest.
  std::size_t additions() const { return additions_; }
  /// How many strings have been forgotten.
  std::size_t forgotten() const { return forgotten_; }

 private:
  void note_start(std::string_view text);
  void forget_oldest();

  MemoryLimits limits_;
  std::list<Needle> by_age_;
  std::map<std::string_view, std::list<Needle>::iterator> sorted_;
  /// Hashes of each string's first three bytes, or of all of a shorter one.
  std::bitset<1U << 18U> starts_;
  std::size_t bytes_ = 0;
  std::size_t additions_ = 0;
  std::size_t forgotten_ = 0;
};

}  // namespace weir::enforcement
