// What a function does, in terms of its parameters and of shared state. Each function is analysed once, and each call
// substitutes its own arguments into the summary, which is what keeps a helper's clean callers clean.
#pragma once

#include <llvm/ADT/DenseSet.h>

#include <map>

#include "analyzer/flow/value.hpp"

namespace weir::flow {

/// Something done with text. It is handed up to callers until nothing in it depends on a parameter.
struct Use {
  enum Kind : std::uint8_t {
    sink,   ///< Texts: what reaches it, and the name of its standard input.
    runs,   ///< The name of a file that is run.
    spawn,  ///< The name of its standard input, the program, then the arguments.
    write,  ///< The name of a file or pipe, and the data.
    copy,   ///< The name of a file, and the name that it is copied or moved to.
  };

  Kind kind = sink;
  rules::Rule rule = rules::Rule::shell;
  Site site = 0;
  ir::Name callee{};
  std::vector<Text> texts;
  /// The last text stands for any number of arguments, in any order.
  bool open_ended = false;
};

class Uses {
 public:
  void add(Use use);
  const std::vector<Use>& all() const { return uses_; }

 private:
  std::vector<Use> uses_;
  std::map<std::tuple<Site, Use::Kind, rules::Rule>, llvm::SmallVector<std::uint32_t, 1>> by_site_;
};

/// Values put into shared state, by place. At the world's root are the values that merely escape.
using Stores = std::map<Path, Value>;

struct Summary {
  Value result = nullptr, thrown = nullptr;
  /// What its result proves about its inputs.
  std::optional<Truth> truth;
  /// What the objects that parameters point to hold afterwards.
  std::vector<std::pair<Path, Value>> effects;
  /// The objects that it makes and hands out.
  std::vector<std::pair<Path, Value>> cells;
  std::vector<Use> uses;
  Stores stores;
  /// The inputs for which a constant or a callable, if the caller has one, gives a more exact summary.
  Paths wanted;
  /// A bit for each global that it may write, by a hash.
  std::uint64_t written_globals = 0;
  /// Other threads or callbacks may run during it.
  bool waits = false;
  bool returns = true;

  /// Adds a hash of each hole and pointer in it, and says whether any was new. Recursion is followed until none is.
  bool add_contents(llvm::DenseSet<std::size_t>& seen) const;
  /// What applying it costs a caller, in nodes: in the caller's own memory, and in what is only handed on.
  std::size_t size_of_effects() const;
  std::size_t size_of_outputs() const;
};

/// What a caller knows of the wanted inputs.
using Bindings = std::vector<std::pair<Path, Value>>;

/// Whether the piece means something else in each call.
bool depends_on_caller(const Piece& piece);

/// A token is renamed at each of the first few calls that it passes, so that two uses of one helper make two names.
std::uint32_t new_token(Site site);
std::uint32_t token_in_caller(std::uint32_t token, Site call);

}  // namespace weir::flow
