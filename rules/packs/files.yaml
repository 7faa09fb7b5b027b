# Libraries that open a file by its name: documents, archives, images and model weights.
version: 1
sinks:
  - {rule: path, args: 0, in: "::", function: yyjson_read_file yyjson_write_file yyjson_val_write_file yyjson_mut_write_file
      yyjson_mut_val_write_file json_load_file json_object_from_file json_object_to_file json_object_to_file_ext
      json_parse_file json_parse_file_with_comments xmlReadFile xmlParseFile xmlSaveFile xmlSaveFormatFile
      xmlSaveFormatFileEnc htmlReadFile gzopen gzopen64 zip_open stbi_load stbi_loadf stbi_load_16 stbi_info stbi_write_png
      stbi_write_jpg stbi_write_bmp stbi_write_tga stbi_write_hdr llama_model_load_from_file llama_load_model_from_file
      gguf_init_from_file}
  - {rule: path, args: 1, in: "::", function: json_dump_file json_serialize_to_file json_serialize_to_file_pretty
      json_parser_load_from_file archive_read_open_filename archive_write_open_filename zip_source_file
      llama_state_load_file llama_state_save_file}
  - {rule: path, args: 1, in: glz, function: read_file_json write_file_json read_file_jsonc}
  - {rule: path, args: 0, function: "simdjson::padded_string::load YAML::LoadFile YAML::LoadAllFromFile toml::parse_file
      tinyxml2::XMLDocument::LoadFile@c_string,* tinyxml2::XMLDocument::SaveFile@c_string,* pugi::xml_document::load_file
      pugi::xml_document::save_file fmt::output_file"}
  - {rule: path, args: 0, in: cv, function: imread imreadmulti imwrite VideoCapture::VideoCapture VideoCapture::open
      VideoWriter::VideoWriter VideoWriter::open FileStorage::FileStorage FileStorage::open}

models:
  # What a file holds has nothing of its name.
  - in: "::"
    functions:
      ? yyjson_read_file json_load_file json_object_from_file json_parse_file json_parse_file_with_comments xmlReadFile
        xmlParseFile htmlReadFile
      : return new(unknown)
      stbi_load stbi_write_png llama_model_load_from_file llama_load_model_from_file: nothing
      YAML::LoadFile YAML::LoadAllFromFile toml::parse_file simdjson::padded_string::load cv::imread cv::imwrite: nothing
      tinyxml2::XMLDocument::LoadFile pugi::xml_document::load_file: this = unknown
      tinyxml2::XMLDocument::SaveFile pugi::xml_document::save_file: write(a0, this)

  # A node is a handle: a copy of its value, whose slot `ref` points to the original.
  - in: YAML::Node
    functions:
      constructor: this = a0
      constructor@ constructor@number: this = list()
      operator[]: result = this[a0]; result.ref = &this[a0]
      operator=: "*this.ref = a0; this |= a0; return this"
      as: return either(this, a0..)
      push_back: push(this, a0); push(*this.ref, a0)
