# More JSON and serialisation libraries, modelled as in json.yaml.
version: 1
fields:
  - {field: rapidjson::GenericMember::value, is: content}

models:
  - in: boost::json::value boost::json::object boost::json::array boost::json::value_ref
    functions:
      constructor operator=: this = a0; return this
      constructor@c_string operator=@c_string: this = text(a0); return this
      ? constructor@std::initializer_list operator=@std::initializer_list constructor@boost::json::value_ref
        operator=@boost::json::value_ref constructor@std::pair
      : this = object(a0); return this
      operator[] at try_at: return this[a0]
      at_pointer try_at_pointer: return member(this, a0)
      find if_contains: return &this[a0]
      find_pointer: return &member(this, a0)
      as_object as_array as_string get_object get_array get_string try_as_object try_as_array try_as_string: return this
      emplace_object emplace_array emplace_string: this = list(); return this
      if_object if_array if_string: return &this
      begin end cbegin cend: return &this[]
      front back: return this[]
      push_back emplace_back: return push(this, object(a0))
      emplace@_,_ insert_or_assign: insert(this, a0, a1)
      insert: push(this, last)
      set_at_pointer: this[] |= a1; return this[]
      data rbegin rend erase: return &this[]
      swap: swap(this, a0)
      "*": nothing
  - in: boost::json::key_value_pair
    functions:
      value: return this
      key key_c_str: return mix(this)
  - in: boost::json
    functions:
      parse serialize: return mix(a0)
      value_to: return text(a0)
      operator>>: a1 = mix(a0); return a0
      operator<<: a0 += mix(a1); write(a0.handle, a1); return a0
      get: return a0
      operator==: return equal(a0, a1)
      operator!=: return differ(a0, a1)

  # JsonCpp
  - in: Json::Value
    functions:
      constructor operator= copy: this = a0; return this
      constructor@ constructor@number clear: this = list()
      constructor@c_string,*: this = text(a0)
      operator[]: return this[a0]
      get: return either(this[a0], last)
      get@_,_: return either(this[a0], a1)
      find: return &this[a0]
      asString: return text(this)
      asCString: return &this
      append: return push(this, a0)
      begin end: return &this[]
      swap: swap(this, a0)
      operator==: return equal(this, a0)
      operator!=: return differ(this, a0)
      isMember removeMember@_ resize setComment: nothing
  - in: Json::ValueIterator Json::ValueConstIterator rapidjson::GenericMemberIterator
    functions:
      constructor operator=: this = a0; return this
      operator* operator[]: return *this
      key name memberName: return mix(part(*this))
      "*": return this
  - in: Json
    functions:
      Reader::parse: a1 = mix(a0)
      Reader::parse@c_string,c_string,*: a2 = mix(a0)
      CharReader::parse: "*a2 = mix(a0)"
      parseFromStream: "*a2 = mix(a1)"
      writeString: return mix(a1)
      FastWriter::write StyledWriter::write: return mix(a0)
      StreamWriter::write: "*a1 += mix(a0); write((*a1).handle, a0)"
      operator>>: a1 = mix(a0); return a0
      operator<<: a0 += mix(a1); write(a0.handle, a1); return a0

  # RapidJSON. Its writers point to their buffer.
  - in: rapidjson::GenericValue rapidjson::GenericDocument rapidjson::GenericObject rapidjson::GenericArray
    functions:
      constructor operator= CopyFrom: this = a0; return this
      constructor@ constructor@number constructor@pointer,* SetObject SetArray SetNull Clear: this = list(); return this
      constructor@c_string,* SetString: this = text(a0); return this
      Parse ParseInsitu ParseStream: this = mix(a0); return this
      operator[]: return this[a0]
      FindMember: return &this[a0]
      GetString: return &this
      Get GetObject GetObj GetArray Move operator_cast: return this
      Begin End MemberBegin MemberEnd begin end: return &this[]
      AddMember: insert(this, a0, a1); return this
      PushBack: push(this, a0); return this
      Accept: "*a0 += mix(this)"
      Swap: swap(this, a0); return this
      HasMember RemoveMember GetAllocator: nothing
  - in: rapidjson::GenericStringRef rapidjson::GenericPointer
    functions:
      constructor: this = text(a0)
      Get: return &member(a0, this)
  - in: rapidjson::Writer rapidjson::PrettyWriter
    functions:
      constructor Reset: this = &a0
      String Key RawValue: "*this += a0"
      "*": nothing
  - in: rapidjson
    functions:
      StringRef: return text(a0)
      GetValueByPointer: return &member(a0, a1)

  # simdjson, jsoncons, Glaze, picojson and Boost.PropertyTree
  - in: simdjson::simdjson_result simdjson::dom::element simdjson::dom::object simdjson::dom::array ondemand::document
      ondemand::value ondemand::object ondemand::array jsoncons::basic_json glz::json_t glz::generic glz::generic_json
    functions:
      operator[] at at_key at_pointer find_field find_field_unordered: return member(this, a0)
      get@ value value_unsafe get_object get_array get_string get_c_str as_string operator_cast: return this
      get@writable: a0 = this
      get_value_or: return either(this[a0], a1)
      insert_or_assign try_emplace: insert(this, a0, a1)
      contains: nothing
  - in: simdjson::dom::parser ondemand::parser
    functions:
      parse iterate parse_many iterate_many: return mix(a0)
      load load_many: sink(path, a0)
  - in: glz
    functions:
      read_json@_,_ read_jsonc@_,_ read@_,_,*: a0 = mix(a1)
      write_json@_,_ write@_,_,*: a1 = mix(a0)

  - in: picojson::value
    functions:
      constructor operator=: this = a0; return this
      constructor@ constructor@number: this = list()
      constructor@c_string,*: this = text(a0)
      get@_: return this[a0]
      get@: return this
      contains is: nothing
  - in: property_tree::string_path
    functions:
      constructor: this = text(a0)
  - in: property_tree::basic_ptree
    functions:
      get get_optional get_child get_child_optional: return either(member(this, replace(text('/', a0), '.', '/')), a1..)

  # Protocol Buffers
  - in: protobuf::MessageLite protobuf::Message
    functions:
      ParseFromString ParseFromArray ParseFromIstream ParsePartialFromString: self = mix(a0)
      MergeFromString: self |= mix(a0)
      SerializeAsString DebugString ShortDebugString: return mix(self)
      SerializeToString SerializeToArray: "*a0 = mix(self)"
  - in: google::protobuf
    functions:
      util::JsonStringToMessage json::JsonStringToMessage TextFormat::ParseFromString: "*a1 = mix(a0)"
      util::MessageToJsonString json::MessageToJsonString TextFormat::PrintToString: "*a1 = mix(a0)"

  # Jansson, json-c, Mongoose, Parson and yyjson. Their namesakes differ in the number of arguments.
  - in: "::"
    functions:
      ? json_loads json_loadb json_dumps json_tokener_parse json_object_to_json_string json_object_to_json_string_ext
        yyjson_read yyjson_read_opts yyjson_write yyjson_val_write yyjson_mut_write yyjson_mut_val_write
        json_parse_string json_parse_string_with_comments json_serialize_to_string json_serialize_to_string_pretty
      : return new(mix(a0))
      ? json_object_get@_,_ json_array_get json_object_object_get json_object_array_get_idx yyjson_obj_get yyjson_obj_getn
        yyjson_arr_get yyjson_mut_obj_get yyjson_mut_arr_get json_object_get_value@_,_ json_object_get_string@_,_
        json_object_get_object@_,_ json_object_get_array@_,_ json_array_get_value json_array_get_string
        json_array_get_object json_array_get_array
      : return &(*a0)[a1]
      ? json_object_dotget_value json_object_dotget_string json_object_dotget_object json_object_dotget_array
      : return &member(*a0, replace(text('/', a1), '.', '/'))
      mg_json_get_str mg_json_get_tok: return new(mix(member(a0, replace(replace(a1, '$', ''), '.', '/'))))
      # Keys and the places for their values follow the format, in an order that only it gives.
      json_unpack: >-
        result.found = new(mix(a0, (*a0)[a2], (*a0)[a4], (*a0)[a6], (*a0)[a8]));
        *a2 |= result.found; *a3 |= result.found; *a4 |= result.found; *a5 |= result.found; *a6 |= result.found;
        *a7 |= result.found; *a8 |= result.found; *a9 |= result.found; *last |= result.found
      json_tokener_parse_ex: return new(mix(a1))
      json_pointer_get: "*a2 = &member(*a0, a1)"
      json_object_object_get_ex: "*a2 = &(*a0)[a1]"
      yyjson_ptr_get yyjson_doc_ptr_get: return &member(*a0, a1)
      ? json_string_value json_incref json_object_get@_ json_object_get_string yyjson_doc_get_root yyjson_get_str
        yyjson_mut_get_str json_object@_ json_array@_ json_value_get_object json_value_get_array json_value_get_string
      : return a0
      ? json_object json_array json_object_new_object json_object_new_array yyjson_mut_obj yyjson_mut_arr
        json_value_init_object json_value_init_array
      : return new(list())
      json_string json_stringn json_object_new_string json_value_init_string: return new(text(a0))
      yyjson_mut_str yyjson_mut_strcpy: return new(text(a1))
      json_object_set json_object_set_new json_object_object_add json_object_set_value: insert(*a0, a1, either(*a2, a2))
      json_object_set_string: insert(*a0, a1, text(a2))
      json_array_append json_array_append_new json_object_array_add yyjson_mut_arr_append: push(*a0, either(*a1, a1))
      yyjson_mut_obj_add_str yyjson_mut_obj_add_strcpy: insert(*a1, a2, text(a3))
      yyjson_mut_obj_add_val: insert(*a1, a2, either(*a3, a3))
      yyjson_mut_doc_set_root: "*a0 = a1"
      yyjson_mut_doc_new: return new()
      json_decref json_object_put yyjson_doc_free json_value_free: nothing
