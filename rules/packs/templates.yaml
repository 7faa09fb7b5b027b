# Template engines. The template is the sink; its data reaches the rendered text.
version: 1
sinks:
  - {rule: template, args: 0, function: "inja::render inja::Environment::parse inja::Environment::render@std::basic_string_view,_
      inja::Environment::render@std::basic_string,_ inja::Environment::render@c_string,_ mustache::mustache::mustache
      inja::Template::Template mstch::render mustache::basic_mustache::basic_mustache minja::Parser::parse
      minja::chat_template::chat_template crow::mustache::compile crow::mustache::template_t::template_t"}
  - {rule: path, args: 0, in: crow::mustache, function: load_unsafe load_text_unsafe set_base set_global_base}
  - {rule: template, args: 1, function: "inja::render_to inja::Environment::render_to@_,std::basic_string_view,_"}
  - {rule: path, args: 0, in: inja::Environment, function: "constructor parse_template parse_file render_file load_file
      load_json write@filesystem::path,* write@std::basic_string,*"}
  - {rule: path, args: 2, function: inja::Environment::write}
  - {rule: path, args: [0, 1], function: inja::Environment::render_file_with_json_file}
  - {rule: path, args: [1, 2], function: inja::Environment::write_with_json_file}

models:
  - in: inja inja::Environment
    functions:
      render parse: return mix(a0..)
      render_to: a0 += mix(a1, a2); write(a0.handle, mix(a1, a2)); return a0
      parse_template parse_file: runs(template, a0)
      render_file: runs(template, a0); return mix(a1)
      write: write(a2, a1)
  - in: mustache::basic_mustache
    functions:
      render@_: return mix(this, a0)
