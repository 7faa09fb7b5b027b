# Embedded interpreters and template engines.
version: 1
sinks:
  - {rule: eval, args: 0, in: "::", function: PyRun_SimpleString PyRun_SimpleStringFlags PyRun_String PyRun_StringFlags
      Py_CompileString Py_CompileStringExFlags PyImport_ImportModule}
  - {rule: eval, args: 1, in: "::", function: luaL_loadstring luaL_loadbuffer luaL_loadbufferx luaL_loadfilex luaL_dostring}
  - {rule: template, args: 0, function: inja::render inja::Environment::render inja::Environment::parse}
