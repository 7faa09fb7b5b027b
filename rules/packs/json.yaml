# JSON libraries. A document's members are its keys and elements, and a scalar is its own text.
version: 1
fields:
  - {field: cJSON::valuestring cJSON::string, is: content}
  - {field: cJSON::child, is: child}
  - {field: cJSON::next cJSON::prev, is: sibling}
  - {field: cJSON::valueint cJSON::valuedouble cJSON::type, is: clean}

models:
  - in: nlohmann::basic_json nlohmann::json nlohmann::ordered_json
    functions:
      constructor operator=: hook('to_json', this, a0); return this
      constructor@ constructor@number clear: this = list()
      constructor@std::initializer_list constructor@nlohmann::detail::json_ref: this = object(a0)
      object: return object(a0)
      array: return list(a0..)
      parse from_cbor from_msgpack from_bson from_ubjson from_bjdata: return mix(a0)
      to_cbor to_msgpack to_bson to_ubjson to_bjdata: a1 = mix(a0); return mix(a0)
      dump flatten unflatten: return mix(this)
      patch diff: return mix(this, a0..)
      patch_inplace: this |= mix(a0)
      operator[] at: return member(this, a0)
      find: return &this[a0]
      value: hook('from_json', result, member(this, a0)); result |= a1
      get operator_cast: hook('from_json', result, this)
      get_to: hook('from_json', a0, this); return a0
      get_ref items: return this
      get_ptr: return &this
      front back: return this[]
      begin end cbegin cend rbegin rend: return &this[]
      push_back emplace_back operator+=: return push(this, object(a0))
      emplace: this[a0] |= a1
      insert: push(this, last)
      update merge_patch: this |= a0
      swap: swap(this, a0)
      operator==: return equal(this, a0)
      operator!=: return differ(this, a0)
      is_number is_number_integer is_number_unsigned is_number_float is_boolean: return among(unknown, this)
      "*": nothing
  - in: nlohmann::detail::json_ref
    functions:
      constructor: hook('to_json', this, a0)
      constructor@std::initializer_list: this = object(a0)
      constructor@nlohmann::basic_json: this = a0
  - in: nlohmann::json_pointer
    functions:
      constructor: this = text(a0)
  - in: nlohmann::detail::iteration_proxy
    functions:
      begin end: return list(mix(this), this[])
  - in: nlohmann::detail::iteration_proxy_value
    functions:
      key: return this[0]
      value: return this[1]
      "*": return this
  - in: nlohmann::detail
    functions:
      get: return a0[nth]
  - in: nlohmann nlohmann::literals
    functions:
      operator==: return equal(a0, a1)
      operator!=: return differ(a0, a1)
      operator>>: a1 = mix(a0); return a0
      operator<<: a0 += mix(a1); write(a0.handle, a1); return a0
      operator_literal: return text(a0)

  - in: "::"
    functions:
      cJSON_Parse cJSON_ParseWithLength cJSON_ParseWithOpts cJSON_ParseWithLengthOpts: return new(mix(a0))
      cJSON_Print cJSON_PrintUnformatted cJSON_PrintBuffered: return new(mix(a0))
      cJSON_PrintPreallocated: "*a1 = mix(a0)"
      ? cJSON_GetObjectItem cJSON_GetObjectItemCaseSensitive cJSON_GetArrayItem cJSON_DetachItemFromObject
        cJSON_DetachItemFromObjectCaseSensitive cJSON_DetachItemFromArray
      : return &(*a0)[a1]
      cJSONUtils_GetPointer: return &member(*a0, a1)
      cJSON_GetStringValue: return a0
      cJSON_Duplicate: return new(*a0)
      cJSON_CreateObject cJSON_CreateArray: return new(list())
      cJSON_CreateString cJSON_CreateStringReference cJSON_CreateRaw: return new(text(a0))
      cJSON_AddStringToObject cJSON_AddRawToObject: return &insert(*a0, a1, text(a2))
      cJSON_AddObjectToObject cJSON_AddArrayToObject: return &insert(*a0, a1, list())
      ? cJSON_AddItemToObject cJSON_AddItemToObjectCS cJSON_AddItemReferenceToObject cJSON_ReplaceItemInObject
        cJSON_ReplaceItemInObjectCaseSensitive
      : insert(*a0, a1, either(*a2, a2))
      cJSON_AddItemToArray cJSON_AddItemReferenceToArray cJSON_InsertItemInArray: push(*a0, either(*last, last))
      cJSON_SetValuestring: "*a0 = text(a1); return a0"
      ? cJSON_Delete cJSON_free cJSON_AddNumberToObject cJSON_AddBoolToObject cJSON_HasObjectItem
        cJSON_DeleteItemFromArray cJSON_DeleteItemFromObject
      : nothing
