vim.lsp.config('retrylint', {
  cmd = { 'retrylint', 'lsp' },
  filetypes = { 'go' },
  root_markers = { 'go.work', '.git', 'go.mod' },
})
vim.lsp.enable('retrylint')
