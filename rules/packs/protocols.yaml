# Where the wire formats of model APIs and MCP carry text that a model or a tool wrote, and which
# messages of other protocols run code.
version: 1
sinks:
  # The DevTools protocol, WebDriver, and Jupyter's.
  - {message: [Runtime.evaluate, Runtime.compileScript, Debugger.evaluateOnCallFrame], key: expression, rule: browser}
  - {message: [Runtime.callFunctionOn], key: functionDeclaration, rule: browser}
  - {message: [Page.addScriptToEvaluateOnNewDocument], key: source, rule: browser}
  - {message: [/execute/sync, /execute/async], key: script, rule: browser}
  - {message: [execute_request], key: code, rule: notebook}

sources:
  # A compile database and a launch configuration have arguments too.
  - {key: [arguments], not_beside: [directory, executable, program, cwd], what: tool arguments}
  - {key: [partial_json, tool_input], what: tool arguments}
  - {key: [name], beside: [arguments], not_beside: [description], what: a tool's name}
  - {key: [name], under: [function], mentions: [tool_calls], not_beside: [description, parameters], what: a tool's name}
  - {key: [name], under: [function_call, functionCall, toolUse], what: a tool's name}
  - {key: [name], under: [params], mentions: [tools/call], what: a tool's name}
  - {key: [name], under: [content, content_block], mentions: [tool_use], what: a tool's name}
  # A reply that is passed on whole.
  - {holder: [message, delta], under: [choices], what: reply text}
  - {holder: ["tool_calls[]", function_call, functionCall], what: reply text}
  - {holder: [function], under: [tool_calls], what: reply text}
  - {holder: ["content[]"], beside: [stop_reason], what: reply text}
  # Anthropic, and Bedrock's form of it.
  - {key: [input], under: [content, content_block, tool_use, toolUse], what: tool arguments}
  - {key: [input], beside: [type, name, id], mentions: [tool_use], not_beside: [output], what: tool arguments}
  - {key: [text], under: [content, content_block, delta, parts, choices], what: reply text}
  - {key: [text], beside: [type], mentions: [tool_use, stop_reason, text_delta], what: reply text}
  - {key: [thinking], under: [content, content_block, delta, message], what: reply text}
  # OpenAI's chat, and Ollama's.
  - {key: [content], under: [message, delta], beside: [tool_calls, finish_reason], what: reply text}
  - {key: [reasoning, refusal], under: [message, delta], what: reply text}
  - {key: [reasoning_content, output_text], what: reply text}
  - {key: [delta], beside: [type], mentions: [output_text.delta, function_call_arguments], what: reply text}
  # OpenAI's responses.
  - {key: [command, commands], under: [action], mentions: [shell_call], what: tool arguments}
  - {key: [input], beside: [type, call_id], mentions: [custom_tool_call], what: tool arguments}
  # Anthropic's completions, Cohere, Hugging Face and KoboldCpp.
  - {key: [completion], beside: [stop_reason], what: reply text}
  - {key: [parameters], under: [tool_calls], not_beside: [description], what: tool arguments}
  - {key: [generated_text], what: reply text}
  - {key: [text], under: [results], mentions: [api/v1/generate], what: reply text}
  # Gemini.
  - {key: [args], under: [functionCall, function_call, tool_call, tool_calls], what: tool arguments}
  - {key: [code], under: [executableCode], what: reply text}
  # Ollama's generate, and llama.cpp's server.
  - {key: [response], beside: [done, done_reason, eval_count, created_at], what: reply text}
  - {key: [response], mentions: [/api/generate, ":11434"], what: reply text}
  - {key: [content], beside: [tokens_predicted, stopped_eos, stop_type], what: reply text}
  - {key: [content], mentions: [n_predict], not_beside: [role], what: reply text}
  # What an agent asks of an MCP server, and of an editor in the Agent Client Protocol.
  - {key: [uri], under: [params], mentions: [resources/read], what: a resource's address}
  - {key: [command, args, cwd], under: [params], mentions: [terminal/create], what: tool arguments}
  - {key: [path, content], under: [params], mentions: [fs/read_text_file, fs/write_text_file], what: tool arguments}
  # What an MCP server answers.
  - {key: [content, contents], under: [result], mentions: [tools/call, resources/read, jsonrpc], what: a tool's result}
  - {key: [content], beside: [isError], what: a tool's result}
  - {key: [structuredContent], what: a tool's result}
  # Tags that models are told to write around a call.
  - {marker: [<tool_call, <tool_use, <function_call, <function=, "<invoke ", "[TOOL_CALLS]", "TOOL_CALL:", Action Input],
     what: tool arguments}
  - {marker: ["```bash", "```sh", "```python", "```sql"], what: reply text}
  # The ordinary words again, where a program searches the text for them instead of parsing it.
  - {marker: ['"input"'], mentions: [tool_use], what: tool arguments}
  - {marker: ['"args"'], mentions: [functionCall], what: tool arguments}
  - {marker: ['"content"'], mentions: ['"choices"', chat/completions, /api/chat], what: reply text}
  - {marker: ['"text"'], mentions: [/v1/messages, stop_reason, generateContent], what: reply text}
  - {marker: ['"response"'], mentions: [/api/generate], what: reply text}

  # Where a library's headers are missing.
  - {field: untyped::arguments, what: tool arguments}
  - handler: [args, arguments, params, parameters, input, tool_args, tool_input]
    types: [basic_json, json, Json, Json::Value, cJSON, QJsonObject, json::object, json::value, GenericValue, untyped]
    what: what looks like tool arguments
