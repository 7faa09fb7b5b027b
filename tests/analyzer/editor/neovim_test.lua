-- Neovim's own client shows the findings, and applies the fixes, on lines that are not ASCII.
vim.cmd('filetype on')
vim.fn.writefile({
  '#include <sqlite3.h>',
  '#include <string>',
  'int save(sqlite3* db, const std::string& title) {',
  [[  /* 😀 é */ return sqlite3_exec(db, ("INSERT INTO notes VALUES ('é', '" + title + "')").c_str(), 0, 0, 0);]],
  '}',
}, 'store.cpp')
vim.fn.writefile({
  '#include <cjson/cJSON.h>',
  '#include <sqlite3.h>',
  '#include <string>',
  'int save(sqlite3* db, const std::string& title);',
  'void add_note(sqlite3* db, const cJSON* request) {',
  '  const cJSON* arguments = cJSON_GetObjectItem(cJSON_GetObjectItem(request, "params"), "arguments");',
  '  save(db, cJSON_GetObjectItem(arguments, "title")->valuestring);',
  '}',
}, 'tool.cpp')

local function open(name)
  vim.cmd.edit({ name, bang = true })
  return vim.api.nvim_get_current_buf()
end
local tool, store = open('tool.cpp'), open('store.cpp')

local function expect(count, when)
  local shown = function() return #vim.diagnostic.get(tool) == count and #vim.diagnostic.get(store) == count end
  assert(vim.wait(120000, shown), when .. ': ' .. vim.inspect(vim.diagnostic.get()))
end

local function apply(title)
  vim.api.nvim_win_set_cursor(0, { 4, vim.diagnostic.get(store)[1].col })
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find(title) ~= nil end })
end

expect(1, 'at first')
local finding = vim.diagnostic.get(store)[1]
assert(finding.code == 'sql' and finding.severity == vim.diagnostic.severity.ERROR, vim.inspect(finding))
assert(vim.startswith(vim.fn.getline(finding.lnum + 1):sub(finding.col + 1), 'sqlite3_exec('), vim.inspect(finding))

apply('^Bind')
expect(0, 'after the rewrite')
local rewritten = [[/* 😀 é */ return exec_bound(db, "INSERT INTO notes VALUES ('é', ?1)", {title}, 0, 0, 0);]]
assert(vim.trim(vim.fn.getline(vim.fn.line('$') - 1)) == rewritten, vim.inspect(vim.fn.getline(1, '$')))

vim.cmd.undo()
expect(1, 'after undo')
apply('^Waive')
assert(vim.wait(120000, function() return #vim.diagnostic.get(tool) == 2 end), 'the placeholder gets a warning')
assert(#vim.diagnostic.get(store) == 1, 'the placeholder excuses nothing')
local comment = vim.fn.getbufoneline(tool, 7)
assert(vim.startswith(comment, '  // weir: waive sql argument=title: '))
vim.fn.setbufline(tool, 7, (comment:gsub('TODO.*', 'titles come from a fixed list')))
expect(0, 'after the reason')
print('Neovim ' .. tostring(vim.version()) .. ': passed\n')
