-- Weir's findings in Neovim 0.11 or later. Copy this into init.lua.
vim.lsp.config('weir', {
  cmd = { 'weir', 'lsp' },
  filetypes = { 'c', 'cpp' },
  root_markers = { 'weir.yaml', '.git' },
})
vim.lsp.enable('weir')
