# Where agent and MCP SDKs hand over text that a model or a tool wrote.
version: 1
sources:
  # hkr04/cpp-mcp
  - {what: tool arguments, in: mcp::server, callback: register_tool register_prompt, parameter: 0}
  - {what: a resource's address, callback: mcp::server::register_resource_template, parameter: [0, 1]}
  - {what: a tool's result, in: mcp::client mcp::sse_client mcp::stdio_client, function: call_tool read_resource}
  # fastmcpp
  - {what: tool arguments, callback: fastmcpp::tools::Tool::Tool, parameter: 0}
  - {what: tool arguments, in: fastmcpp::FastMCP, callback: tool prompt resource_template, parameter: 0}
  - {what: a tool's result, in: fastmcpp::client::Client, function: call_tool call_tool_mcp read_resource read_resource_mcp}
  - {what: a tool's result, in: fastmcpp::client::ToolTask fastmcpp::client::ResourceTask, function: result}
  # gopher-mcp
  - {what: tool arguments, in: mcp::server::McpServer mcp::server::ToolRegistry, callback: registerTool registerPrompt,
     parameter: 1}
  - {what: a tool's result, in: mcp::client::McpClient, function: callTool readResource}
  # TinyMCP
  - {what: tool arguments, field: MCP::CallToolRequest::jArguments}
  # itcv-GmbH/cpp-mcp-sdk
  - {what: tool arguments, in: mcp::server::ToolCallContext mcp::server::PromptGetContext, field: arguments}
  - {what: a resource's address, field: mcp::server::ResourceReadContext::uri}
  - {what: a tool's result, in: mcp::client::Client, function: callTool readResource}
  # xiaozhi-esp32
  - {what: tool arguments, callback: McpServer::AddTool McpServer::AddUserOnlyTool McpTool::McpTool, parameter: 0}

  # agent.cpp
  - {what: tool arguments, override: agent_cpp::Tool::execute, parameter: 0}
  - {what: tool arguments, override: agent_cpp::Callback::before_tool_execution, parameter: [0, 1]}
  - {what: reply text, override: agent_cpp::Callback::after_llm_call, parameter: 0}
  - {what: reply text, override: agent_cpp::Callback::after_agent_loop, parameter: 1}
  - {what: reply text, in: agent_cpp, function: Model::generate Model::generate_from_tokens Agent::run_loop}
  - {what: reply text, in: agent_cpp, callback: Model::generate Model::generate_from_tokens Agent::run_loop, parameter: 0}
  - {what: a tool's result, function: agent_cpp::MCPClient::call_tool}
  # ai-sdk-cpp
  - {what: tool arguments, in: ai, parameter: 0, callback: Tool::Tool Tool::execute Tool::execute_async create_tool
      create_async_tool create_simple_tool create_simple_async_tool}
  - {what: tool arguments, in: ai::ToolCall ai::ToolCallContentPart, field: arguments tool_name}
  - {what: reply text, in: ai, field: GenerateResult::text GenerateStep::text StreamEvent::text_delta}
  - {what: reply text, function: ai::StreamResult::collect_all}
  - {what: reply text, callback: ai::StreamOptions::StreamOptions, parameter: 0}
  # liboai
  - {what: reply text, type: liboai::Response}
  - {what: reply text, field: liboai::Response::content liboai::Response::raw_json}
  - {what: reply text, in: liboai::Conversation, function: GetLastResponse GetJSON GetRawConversation}
  - {what: reply text, function: liboai::Conversation::AppendStreamData, taints: 1}
  - {what: tool arguments, in: liboai::Conversation, function: GetLastFunctionCallName GetLastFunctionCallArguments}
  - {what: reply text, in: liboai::ChatCompletion liboai::Completions, callback: create create_async, parameter: 0}
  - {what: reply text, in: liboai::Azure, parameter: 0,
     callback: create_completion create_completion_async create_chat_completion create_chat_completion_async}
  # openai-cpp
  - {what: reply text, in: openai::_detail, function: CategoryChat::create CategoryCompletion::create CategoryEdit::create
      CategoryAudio::transcribe CategoryAudio::translate CategoryThreads::retrieveMessage CategoryThreads::listMessage}
  # ollama-hpp
  - {what: reply text, type: ollama::response}
  - {what: reply text, in: "ollama ::Ollama", callback: generate chat, parameter: 0}
  # llama.cpp
  - {what: tool arguments, override: server_tool::invoke, parameter: 0}
  - {what: tool arguments, in: common_chat_tool_call, field: arguments name}
  - what: reply text
    in: "::"
    function: common_chat_parse common_chat_peg_parse common_token_to_piece common_detokenize
      common_sampler_prev_str llama_vocab_get_text llama_token_get_text llama_token_to_str llama_token_to_piece@_,_
      llama_token_to_piece@_,_,_ llama_detokenize@_,_ llama_detokenize@_,_,_
  - {what: reply text, function: "::llama_token_to_piece", taints: 2}
  - {what: reply text, function: "::llama_detokenize", taints: 3}

models:
  # A request does not come back in its reply, nor stay in the client.
  - in: mcp::client mcp::sse_client mcp::stdio_client fastmcpp::client::Client mcp::client::Client
    functions:
      call_tool call_tool_mcp read_resource read_resource_mcp callTool readResource: nothing
  - in: "::"
    functions:
      llama_token_to_piece llama_detokenize llama_tokenize: nothing
  - in: liboai::Response
    functions:
      operator[]: return member(this, a0)
  - in: ollama::response
    functions:
      as_json as_json_string as_simple_string operator_cast: return this
  - in: PropertyList
    functions:
      operator[]: return this[a0]
