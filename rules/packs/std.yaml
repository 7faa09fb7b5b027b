# The C++ standard library, in libstdc++ and libc++. An iterator is a pointer to any element; a map's element is its
# pair; an optional or a variant is its value.
version: 1
sinks:
  - {rule: path, args: 0, in: std::basic_ifstream std::basic_ofstream std::basic_fstream std::basic_filebuf,
     function: constructor open}
  - {rule: path, args: 0, in: std::filesystem boost::filesystem std::experimental::filesystem,
     function: create_directory create_directories remove remove_all permissions resize_file current_path read_symlink}
  - {rule: path, args: 0, in: std::filesystem, function: "last_write_time@_,time_point,*"}
  - {rule: path, args: [0, 1], in: std::filesystem boost::filesystem std::experimental::filesystem,
     function: rename copy copy_file copy_symlink create_symlink create_directory_symlink create_hard_link}
  - {rule: path, args: 0, in: filesystem::directory_iterator filesystem::recursive_directory_iterator, function: constructor}
  - {rule: template, args: 0, function: std::vformat std::runtime_format fmt::vformat fmt::runtime fmt::sprintf fmt::printf}
  - {rule: template, args: 1, function: std::vformat_to fmt::vformat_to}

sources:
  - {process: true, what: input, variable: std::cin std::wcin}
  - {process: true, what: input, in: std::basic_ifstream std::basic_fstream std::basic_filebuf, function: constructor open,
     taints: this}
  - {process: true, what: input, in: filesystem::directory_iterator filesystem::recursive_directory_iterator,
     function: constructor, taints: this}

fields:
  - {field: std::pair::first, is: first}
  - {field: std::pair::second, is: second}

models:
  - in: std::basic_string std::basic_string_view boost::core::basic_string_view boost::json::string
    functions:
      constructor operator= assign: this = chars(a0..); return this
      ? constructor@iterator,iterator constructor@_,number constructor@_,number,number assign@iterator,iterator
        assign@_,number,number
      : this = mix(a0); return this
      constructor@c_string,number assign@c_string,number: this = text(a0); return this
      constructor@number,_ assign@number,_: this = mix(a1); return this
      operator+= append push_back: this += chars(a0..); return this
      append@iterator,iterator append@_,number,number: this += mix(a0); return this
      insert: this = inserted(this, a0, chars(a1..)); return this
      insert@_,iterator,iterator insert@_,_,number,number: this = inserted(this, a0, mix(a1)); return this
      resize@_,char: this = mix(this, a1)
      replace: this = replace(this, unknown, chars(a2..)); return this
      clear erase@: this = ''; return this
      erase pop_back resize remove_prefix remove_suffix: this = mix(this); return this
      swap: swap(this, a0)
      c_str data: return &this
      operator_cast: result = text(this); result.viewed = &this
      substr subview: return mix(this)
      operator[] at front back: return part(this)
      begin end cbegin cend rbegin rend crbegin crend: return &part(this)
      copy: "*a0 += mix(this)"
      resize_and_overwrite: call(a1, &this)
      compare@_: return differ(this, a0)
      find rfind contains starts_with ends_with: search(this, a0)
      find@char: search(this, a0); return part(a0)
      compare find_first_of find_first_not_of: search(this, '')
      "*": nothing

  - in: std::vector std::deque std::list std::forward_list std::array std::initializer_list std::queue std::stack
      std::priority_queue std::valarray
    functions:
      constructor@: this = list()
      constructor@number: this[] |= list()
      constructor@std::initializer_list operator=@std::initializer_list assign@std::initializer_list: this = list(a0); return this
      constructor@iterator,iterator assign@iterator,iterator: this = list(); push(this, each(a0)); shuffle(this)
      constructor@number,_ assign@number,_ resize@number,_ fill: this[] |= last
      constructor: this = a0
      push_back emplace_back push emplace@_: return push(this, a0)
      push_front emplace_front: shuffle(this); return push(this, a0)
      insert emplace insert_after: shuffle(this); push(this, last); return &this[]
      insert@_,iterator,iterator: shuffle(this); push(this, each(a1)); return &this[]
      insert@_,std::initializer_list append_range insert_range splice merge: shuffle(this); push(this, last[]); return &this[]
      erase pop pop_front sort reverse remove remove_if unique: shuffle(this); return &this[]
      pop_back resize: this |= text()
      clear: this = list()
      swap: swap(this, a0)
      operator[] at: return this[a0]
      front: return this[0]
      back: return back(this)
      top: return this[]
      data: return &this[0]
      begin end cbegin cend rbegin rend crbegin crend: return &this[]
      "*": nothing

  - in: std::span
    functions:
      constructor: this = &a0[]
      constructor@pointer,_ constructor@iterator,_: this = &each(a0)
      operator[] front back: return *this
      begin end rbegin rend data subspan first last: return this
      "*": nothing

  - in: std::map std::unordered_map std::multimap std::unordered_multimap
    functions:
      constructor@std::initializer_list operator=: this = entries(a0); return this
      constructor@iterator,iterator insert@iterator,iterator: this[] |= each(a0)
      operator[]: this[a0][0] |= a0; return this[a0][1]
      at: return this[a0][1]
      find: return among(this[][0], a0, &this[a0])
      count contains: return among(this[][0], a0)
      emplace@_,_ try_emplace@_,_: this[a0] |= list(a0, a1); return list(&this[a0], unknown)
      insert_or_assign@_,_: this[a0][0] |= a0; this[a0][1] = a1; return list(&this[a0], unknown)
      emplace@piecewise_construct_t,_,_: this[a1[0]] |= list(a1[0], either(a2[0], mix(a2))); return list(&this[], unknown)
      try_emplace: this[a0] |= list(a0, mix(a1..)); return list(&this[a0], unknown)
      emplace_hint@_,_,_ insert_or_assign@_,_,_: this[a1] |= list(a1, a2); return &this[a1]
      insert emplace emplace_hint: this[last[0]] |= last; return list(&this[], unknown)
      insert@std::initializer_list merge: this |= entries(a0)
      equal_range: return list(&this[a0], &this[a0])
      begin end cbegin cend rbegin rend crbegin crend lower_bound upper_bound erase: return &this[]
      extract: return this[]
      clear: this = list()
      swap: swap(this, a0)
      "*": nothing

  - in: std::_Node_handle std::__map_node_handle_specifics
    functions:
      key: return this[0]
      mapped: return this[1]
      value: return this

  - in: std::set std::unordered_set std::multiset std::unordered_multiset
    functions:
      constructor@std::initializer_list operator=: this = a0; shuffle(this); return this
      constructor@iterator,iterator insert@iterator,iterator: this[] |= each(a0)
      insert emplace: this[] |= last; return list(&this[], unknown)
      emplace_hint: this[] |= last; return &this[]
      merge insert_range insert@std::initializer_list: this[] |= a0[]
      extract: return this[]
      equal_range: return list(&this[], &this[])
      find: return among(this, a0, &this[])
      count contains: return among(this, a0)
      begin end cbegin cend rbegin rend crbegin crend lower_bound upper_bound erase: return &this[]
      clear: this = list()
      swap: swap(this, a0)
      "*": nothing

  - in: __normal_iterator std::__wrap_iter std::_Rb_tree_iterator std::_Rb_tree_const_iterator std::_Node_iterator
      std::_Node_const_iterator std::_List_iterator std::_List_const_iterator std::_Deque_iterator
      std::_Fwd_list_iterator std::_Fwd_list_const_iterator std::__map_iterator std::__map_const_iterator
      std::__tree_const_iterator std::__hash_map_iterator std::__hash_map_const_iterator std::__hash_const_iterator
      std::__list_iterator std::__list_const_iterator std::__deque_iterator std::reverse_iterator std::move_iterator
      nlohmann::detail::iter_impl
    functions:
      constructor operator=: this = a0; return this
      operator* operator[] value: return *this
      key: return mix(part(*this))
      operator!=: return differ(this, a0)
      operator==: return equal(this, a0)
      "*": return this

  - in: std::back_insert_iterator std::front_insert_iterator std::insert_iterator std::ostream_iterator
      std::ostreambuf_iterator
    functions:
      constructor: this = &part(a0)
      operator=: "*this |= a0; return this"
      "*": return this
  - in: std::ostream_iterator std::ostreambuf_iterator
    functions:
      constructor: this = &part(a0); this.handle = a0.handle

  - in: std::unique_ptr std::shared_ptr std::weak_ptr std::reference_wrapper
    functions:
      constructor operator= reset: this = a0; return this
      operator* operator[]: return *this
      operator-> get release lock: return this
      swap: swap(this, a0)
      "*": nothing
  - in: std::unique_ptr std::shared_ptr
    functions:
      constructor@_,callable reset@_,callable: this = a0; call(a1, a0)
  - in: coroutine
    functions:
      suspend: wait()
  - in: std::reference_wrapper
    functions:
      constructor: this = &a0
      get operator_cast: return *this
      operator(): return call(this, a0..)
  - in: std::enable_shared_from_this
    functions:
      shared_from_this weak_from_this: return &self
      "*": nothing

  - in: std::optional std::variant std::any std::expected std::atomic boost::optional tl::expected
    functions:
      constructor operator= emplace store: this = last; return this
      constructor@ reset: this = list()
      constructor@std::unexpected operator=@std::unexpected: this = a0; return this
      operator* value load operator_cast: return this
      operator->: return &this
      value_or: return either(this, a0)
      error: return this.error
      and_then transform: return call(a0, this)
      or_else: return either(this, call(a0))
      exchange swap: swap(this, a0); return a0
      "*": nothing
  - in: std::unexpected
    functions:
      constructor: this.error = a0
      error: return this.error

  - in: std::pair std::tuple
    functions:
      constructor: this = list(a0..)
      constructor@std::pair constructor@std::tuple: this = a0
      operator=: >-
        *this.tied[0] = a0[0]; *this.tied[1] = a0[1]; *this.tied[2] = a0[2]; *this.tied[3] = a0[3];
        this = a0; return this

  - in: std::function std::move_only_function std::packaged_task boost::function
    functions:
      constructor operator=: this = a0; return this
      operator(): return call(this, a0..)
      swap: swap(this, a0)
      "*": nothing
  - in: std::packaged_task
    functions:
      constructor: this = a0; this.future = new()
      operator(): "*this.future |= call(this, a0..)"
      get_future: return this.future
  - in: std::thread std::jthread boost::thread
    functions:
      constructor: later(a0, a1..)
      join: wait()
      "*": nothing
  - in: std::promise
    functions:
      constructor: this = new(); escape(this)
      set_value set_value_at_thread_exit: "*this |= a0"
      get_future: return this
      "*": nothing
  - in: std::future std::shared_future
    functions:
      constructor: this = a0
      get: wait(); return *this
      share: return this
      "*": wait()
  - in: std::condition_variable std::condition_variable_any
    functions:
      wait wait_for wait_until: wait(); call(last)
      "*": nothing

  - in: std::basic_ostream std::basic_istream std::basic_iostream std::basic_ios std::ios_base std::basic_ostringstream
      std::basic_istringstream std::basic_stringstream std::basic_stringbuf std::basic_streambuf std::basic_ofstream
      std::basic_ifstream std::basic_fstream
    functions:
      operator<< put write sputc sputn: this += a0; write(this.handle, a0); return this
      operator<<@callable: return this
      operator>>: a0 = mix(this); return this
      getline read readsome sgetn get@pointer,*: "*a0 = mix(this); return this"
      get@char: a0 = mix(this); return this
      get@ peek sgetc sbumpc snextc: return part(this)
      str@ view: return text(this)
      str@_: this = text(a0)
      rdbuf: return &this
      swap: swap(this, a0)
      flush seekg seekp ignore: return this
      "*": nothing
  - in: std::basic_ostringstream std::basic_istringstream std::basic_stringstream
    functions:
      constructor: this = chars(a0..)
  - in: std::basic_istream std::basic_iostream
    functions:
      constructor@pointer: this = mix(*a0)
  - in: std::basic_ofstream std::basic_ifstream std::basic_fstream
    functions:
      constructor open: this = unknown; this.handle = text(a0)
  - in: std::istreambuf_iterator std::istream_iterator
    functions:
      constructor: this = mix(a0..)
      operator* operator++: return this

  - in: filesystem::path filesystem::directory_entry
    functions:
      constructor operator= assign: this = text(a0); return this
      operator/= append: this = text(this, '/', a0); return this
      operator+= concat: this += a0; return this
      c_str: return &this
      ? string wstring u8string generic_string generic_u8string native operator_cast lexically_normal
        make_preferred
      : return this
      clear: this = ''
      empty is_absolute is_relative exists is_directory is_regular_file is_symlink file_size status: nothing
  - in: filesystem::directory_entry
    functions:
      path: return this
  - in: filesystem::directory_iterator filesystem::recursive_directory_iterator
    functions:
      constructor: this = text(a0, '/', unknown)
      operator->: return &this
      "*": return this
  - in: std::filesystem boost::filesystem
    functions:
      operator/: return text(a0, '/', a1)
      begin end: return a0
      absolute canonical weakly_canonical u8path: return text(a0)
      relative proximate: return mix(a0)
      operator<<: a0 += a1; write(a0.handle, a1); return a0
      unique_path: return token()
      rename copy copy_file create_symlink create_hard_link: copy_file(a0, a1)
      "*": nothing

  - in: std::exception std::runtime_error std::logic_error std::invalid_argument std::out_of_range
    functions:
      constructor: this = text(a0..)
      what: return new(text(self))

  - in: std
    functions:
      operator+: return text(a0, a1)
      operator<<: a0 += a1; write(a0.handle, a1); return a0
      operator>>: a1 = mix(a0); return a0
      operator==: return equal(a0, a1)
      operator!=: return differ(a0, a1)
      getline: a1 = mix(a0); return a0
      quoted: result = text('"', a0, '"'); result.ref = &a0
      operator>>@_,_Quoted_string operator>>@_,__quoted_proxy: "*a1.ref = mix(a0); return a0"
      tolower toupper: return part(a0)
      format vformat: return braces(a0, a1..)
      format_to vformat_to format_to_n: "*a0 |= braces(a1, a2..); return a0"
      make_format_args: return text(a0..)
      make_pair make_tuple: return list(a0..)
      forward_as_tuple: return list(a0..)
      tie: result = list(a0..); result.tied = list(&a0, &a1, &a2, &a3)
      get@std::pair get@std::tuple get@std::array: return a0[nth]
      get any_cast: return a0
      get_if any_cast@pointer: return a0
      visit: return call(a0, a1..)
      invoke: return call(a0, a1..)
      apply: return call(a0, a1[0], a1[1], a1[2], a1[3])
      mem_fn make_optional make_any make_move_iterator make_reverse_iterator next prev: return a0
      make_unique make_shared: return new(a0)
      make_unique@pointer make_shared@pointer: return a0
      static_pointer_cast dynamic_pointer_cast const_pointer_cast launder to_address: return a0
      ref cref addressof: return &a0
      swap: swap(a0, a1)
      iter_swap: each(a0) |= each(a1); each(a1) |= each(a0)
      swap_ranges: each(a0) |= each(a2); each(a2) |= each(a0)
      exchange: result = a0; a0 = a1
      min max: return either(a0..)
      async: return new(later(a0, a1..))
      async@number,*: return new(later(a1, a2..))
      call_once: call(a1, a2..)
      begin end cbegin cend rbegin rend: return &a0[]
      data: return &a0[0]
      back_inserter front_inserter inserter: return &a0[]
      copy move@_,_,_ copy_n copy_backward reverse_copy unique_copy remove_copy: each(a2) |= each(a0); return a2
      copy_if remove_copy_if: call(a3, each(a0)); each(a2) |= each(a0); return a2
      copy@_,_,std::ostream_iterator copy@_,_,std::ostreambuf_iterator: each(a2) |= each(a0); write(a2.handle, each(a0))
      transform: each(a2) |= call(a3, each(a0)); return a2
      transform@_,_,_,_,_: each(a3) |= call(a4, each(a0), each(a2)); return a3
      replace_copy replace_copy_if: each(a2) |= either(each(a0), a4); return a2
      partial_sum: each(a2) |= mix(each(a0)); return a2
      sample: each(a2) |= each(a0); return a2
      rotate_copy: each(a3) |= each(a0); return a3
      merge set_union set_symmetric_difference: each(a4) |= either(each(a0), each(a2)); return a4
      set_intersection set_difference: each(a4) |= each(a0); return a4
      fill fill_n: each(a0) |= a2
      generate generate_n: each(a0) |= call(a2)
      replace replace_if: each(a0) |= a3
      for_each for_each_n: call(a2, each(a0)); return a2
      accumulate reduce: return either(text(a2, each(a0)), call(a3, either(a2, text(a2, each(a0))), each(a0)))
      find: return among(each(a0), a2, a0)
      count binary_search@_,_,_: return among(each(a0), a2)
      find_if: return provided(call(a2, each(a0)), a0)
      find_if_not remove_if partition min_element max_element lower_bound unique: call(last, each(a0), each(a0)); return a0
      any_of: return call(a2, each(a0))
      none_of: return equal(call(a2, each(a0)), unknown)
      all_of count_if: call(a2, each(a0))
      sort stable_sort reverse rotate shuffle: each(a0) |= each(a0); call(last, each(a0), each(a0))
      remove@_,_,_ search: return a0
      erase_if: call(a1, a0[])
      regex_match regex_search: search(a0, a1)
      regex_match@_,std::match_results,* regex_search@_,std::match_results,*: search(a0, a2); a1 = mix(a0)
      regex_search@_,_,std::match_results,*: search(*a0, a3); a2 = mix(a0)
      stoi@_,_,_ stol@_,_,_ stoul@_,_,_: return hex(a0, a2)
      from_chars@_,_,_,number: a2 = hex(a0, a3)
      regex_replace: return mix(a0, a2)
      ? to_string to_wstring stoi stol stoll stoul stoull stof stod size ssize empty distance advance endl flush setw
        setfill setprecision print println holds_alternative operator< operator> operator<= operator>= operator<=>
        operator- operator| from_chars erase equal mismatch
      : nothing
  # The algorithms of std::ranges are objects.
  - in: std::ranges
    functions:
      __copy_fn::operator()@_,_ __move_fn::operator()@_,_: each(a1) |= a0[]
      __copy_if_fn::operator()@_,_,_: call(a2, a0[]); each(a1) |= a0[]
      __transform_fn::operator()@_,_,_: each(a1) |= call(a2, a0[])
      __for_each_fn::operator()@_,_ __all_of_fn::operator(): call(a1, a0[])
      __any_of_fn::operator(): return call(a1, a0[])
      __find_fn::operator()@_,_: return among(a0[], a1, &a0[])
      __find_fn::operator()@_,_,_: return &a0[]
      __find_fn::operator()@iterator,iterator,*: return a0
      __find_if_fn::operator()@_,_: return provided(call(a1, a0[]), &a0[])
      __count_fn::operator()@_,_ __contains_fn::operator()@_,_ __binary_search_fn::operator()@_,_: return among(a0[], a1)
      __none_of_fn::operator()@_,_: return equal(call(a1, a0[]), unknown)
      __sort_fn::operator() __reverse_fn::operator(): shuffle(a0)
  - in: "::"
    functions:
      operator+@_,untyped: return text(a0, a1)
      operator==@iterator,iterator: return equal(a0, a1)
      operator!=@iterator,iterator: return differ(a0, a1)
  - in: std::literals std::string_literals std::string_view_literals
    functions:
      operator_literal: return text(a0)
  - in: std::lock_guard std::unique_lock std::scoped_lock std::shared_lock std::mutex std::recursive_mutex std::chrono
      std::this_thread std::error_code std::allocator
    functions:
      "*": nothing
  - in: std::regex_iterator
    functions:
      constructor@_,_,_: search(*a0, a2); this = mix(a0)
  - in: std::basic_regex std::basic_format_string fmt::basic_format_string fmt::fstring fmt::basic_string_view
      fmt::basic_cstring_view
    functions:
      constructor: this = text(a0)

  - in: std fmt
    functions:
      print@pointer,* println@pointer,*: write(a0.handle, braces(a1, a2..))
      print@c_string,* println@c_string,*: nothing
      ? print@std::basic_ostream,* print@std::basic_ofstream,* print@std::basic_ostringstream,* print@std::basic_stringstream,*
        println@std::basic_ostream,* println@std::basic_ofstream,* println@std::basic_ostringstream,*
        println@std::basic_stringstream,*
      : a0 += braces(a1, a2..); write(a0.handle, braces(a1, a2..))
  - in: fmt
    functions:
      format vformat: return braces(a0, a1..)
      format_to: "*a0 |= braces(a1, a2..); return a0"
      sprintf: return printf(a0, a1..)
      arg: return text(a1)
      runtime to_string: return text(a0)
      join: return mix(a0..)
      print println: nothing
      output_file: result.handle = text(a0)
      ostream::print: write(this.handle, braces(a0, a1..))
  - in: spdlog spdlog::logger
    functions:
      "*": nothing

  # Objects whose class is not known, as in a generic lambda or where a header is missing.
  - in: untyped
    functions:
      operator=: this = a0; return this
      operator+: return text(this, a0)
      operator+= operator<< append: this += a0; write(this.handle, a0); return this
      operator[] at: return this[a0]
      value@_,_: return either(this[a0], a1)
      operator(): return call(this, a0..)
      operator_cast get@ value@ c_str data str string: return this
      operator*: return *this
      operator->: return &*this
      begin end: return &this[]
      push_back emplace_back push: push(this, a0)
      ? operator== operator!= operator< operator> operator<= operator>= operator! operator&& operator|| operator_bool size
        length empty count contains
      : nothing
