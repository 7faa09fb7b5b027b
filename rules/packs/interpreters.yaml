# Embedded interpreters. Code and the names of modules are sinks; values handed to a script are not.
version: 1
sinks:
  # CPython and pybind11
  - {rule: eval, args: 0, in: "::", function: PyRun_SimpleString PyRun_SimpleStringFlags PyRun_String PyRun_StringFlags
      Py_CompileString Py_CompileStringFlags Py_CompileStringExFlags Py_CompileStringObject PyImport_ImportModule
      PyImport_Import PyImport_ImportModuleLevel}
  - {rule: eval, args: 3, function: "::PyObject_CallMethod ::_PyObject_CallMethod_SizeT", when: {arg: 1, is: [exec, eval]}}
  - {rule: shell, args: 3, function: "::PyObject_CallMethod ::_PyObject_CallMethod_SizeT",
     when: {arg: 1, is: [system, popen, getoutput, getstatusoutput]}}
  - {rule: eval, args: 1, in: "::", function: Py_Main Py_BytesMain}
  - {rule: eval, args: 0, in: pybind11, function: exec eval eval_file module_::import module::import}
  # Lua and sol2
  - {rule: eval, args: 1, in: "::", function: luaL_loadstring luaL_loadbuffer luaL_loadbufferx luaL_dostring luaL_loadfile
      luaL_loadfilex luaL_dofile}
  - {rule: eval, args: 0, in: sol::state_view sol::state, function: script safe_script unsafe_script do_string load
      load_buffer script_file safe_script_file unsafe_script_file do_file load_file}
  - {rule: eval, args: 1, in: sol::state_view sol::state, function: require_script require_file}
  # QuickJS, Duktape, MuJS and V8
  - {rule: eval, args: 1, in: "::", function: JS_Eval JS_Eval2 duk_eval_raw duk_compile_raw duk_eval_string duk_peval_string
      js_dostring js_dofile js_loadfile}
  - {rule: eval, args: 2, in: "::", function: JS_EvalThis JS_EvalThis2 js_loadstring js_ploadstring}
  - {rule: eval, args: 1, in: v8, function: Script::Compile ScriptCompiler::Compile ScriptCompiler::CompileModule
      ScriptCompiler::CompileUnboundScript ScriptCompiler::CompileFunction}
  # Tcl
  - {rule: eval, args: 1, in: "::", function: Tcl_Eval Tcl_EvalEx Tcl_GlobalEval Tcl_EvalObjEx Tcl_EvalFile Tcl_RecordAndEval
      Tcl_ExprString Tcl_ExprObj Tcl_SubstObj}

models:
  - in: "::"
    functions:
      ? PyRun_SimpleFile PyRun_SimpleFileEx PyRun_SimpleFileExFlags PyRun_AnyFile PyRun_AnyFileEx PyRun_AnyFileFlags
        PyRun_AnyFileExFlags PyRun_File PyRun_FileEx PyRun_FileFlags PyRun_FileExFlags
      : sink(eval, a0.handle); runs(eval, a0.handle)
      PyUnicode_FromString PyUnicode_FromStringAndSize PyUnicode_DecodeFSDefault: return text(a0)
      PyDict_SetItemString: insert(*a0, a1, text(a2))
      PyDict_GetItemString: return &(*a0)[a1]

      luaL_loadfile luaL_loadfilex luaL_dofile Tcl_EvalFile: runs(eval, a1)
      # An engine's stack is one value. Only text pushed as a string is followed back out of it.
      lua_pushstring lua_pushlstring duk_push_string duk_push_lstring: >-
        (*a0).second = (*a0).top; (*a0).top = text(a1); (*a0).stack |= text(a1)
      lua_pushfstring duk_push_sprintf: (*a0).top = printf(a1, a2..); (*a0).stack |= (*a0).top
      lua_tolstring luaL_checklstring luaL_tolstring duk_get_string duk_to_string: return new(mix((*a0).stack))
      duk_eval_raw@_,number,*: sink(eval, (*a0).top)
      duk_compile_raw@_,number,*: sink(eval, (*a0).second)
      Tcl_VarEval: sink(eval, chars(a1..))
      duk_eval_raw duk_compile_raw luaL_loadstring luaL_loadbufferx JS_Eval: nothing
      JS_NewString JS_NewStringLen JS_ToCString JS_ParseJSON: return text(a1)
      JS_ToCStringLen JS_ToCStringLen2: return text(a2)
  - in: pybind11
    functions:
      eval_file: runs(eval, a0)
  - in: pybind11::str
    functions:
      constructor: this = text(a0)
  - in: sol::state_view sol::state
    functions:
      script_file safe_script_file unsafe_script_file do_file load_file: runs(eval, a0)
  - in: v8::String
    functions:
      NewFromUtf8 NewFromUtf8Literal NewFromOneByte: return text(a1)
      Concat: return text(a1, a2)
  - in: v8::Local v8::MaybeLocal
    functions:
      constructor: this = a0
      ToLocalChecked As: return this
      ToLocal: "*a0 = this"
