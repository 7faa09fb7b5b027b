# Abseil, Boost's string helpers and signals, and Asio's ways to run code later.
version: 1
sinks:
  - {rule: template, args: 0, function: boost::basic_format::basic_format absl::Substitute}

models:
  - in: absl
    functions:
      StrCat: return text(a0..)
      StrAppend: "*a0 += text(a1..)"
      StrFormat: return printf(a0, a1..)
      Substitute: return braces(a0, a1..)
      StrAppendFormat: "*a0 += printf(a1, a2..)"
      StrContains StartsWith EndsWith: search(a0, a1)
      operator==: return equal(a0, a1)
      operator!=: return differ(a0, a1)
  - in: absl::AlphaNum absl::string_view absl::str_format_internal::FormatSpecTemplate absl::substitute_internal::Arg
    functions:
      constructor: this = text(a0)
      operator_cast: return text(this)
      data: return &this
  - in: absl::StatusOr
    functions:
      constructor operator=: this = a0; return this
      operator* value: return this
      operator->: return &this
      value_or: return either(this, a0)
      ok status: nothing
  - in: absl::flat_hash_map absl::node_hash_map
    functions:
      constructor@std::initializer_list constructor@std::pair: this = entries(a0)
      operator[]: this[a0][0] |= a0; return this[a0][1]
      at: return this[a0][1]
      find: return &this[a0]
      emplace@_,_ try_emplace@_,_ insert_or_assign@_,_: this[a0] |= list(a0, a1); return list(&this[a0], unknown)
      begin end: return &this[]
      contains count erase: nothing
  - in: raw_hash_set::iterator raw_hash_set::const_iterator
    functions:
      constructor operator=: this = a0; return this
      operator*: return *this
      "*": return this

  - in: boost::algorithm
    functions:
      trim trim_left trim_right: nothing
      trim_copy: return text(a0)
      replace_all: a0 = replace(a0, a1, a2)
      replace_all_copy: return replace(a0, a1, a2)
      contains starts_with ends_with: search(a0, a1)

  - in: signals2::signal
    functions:
      connect: this.slots |= last; escape(last)
      operator(): return call(this.slots, a0..)
  - in: signals2::slot
    functions:
      constructor: this = a0

  - in: asio
    functions:
      post dispatch defer: later(a0); later(a1)
      co_spawn: later(a2, unknown, either(a1, later(a1))); return mix(a1, later(a1))
      spawn: later(a1)
      bind_executor: return a1
      io_context::run io_context::run_one io_context::poll thread_pool::join thread_pool::wait: wait()
