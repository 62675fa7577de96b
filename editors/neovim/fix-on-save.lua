vim.api.nvim_create_autocmd('BufWritePre', {
  pattern = '*.go',
  callback = function(event)
    for _, client in ipairs(vim.lsp.get_clients({ bufnr = event.buf, name = 'retrylint' })) do
      local params = vim.lsp.util.make_range_params(0, client.offset_encoding)
      params.context = { only = { 'source.fixAll' }, diagnostics = {} }
      local reply = client:request_sync('textDocument/codeAction', params, 2000, event.buf)
      for _, action in ipairs(reply and reply.result or {}) do
        vim.lsp.util.apply_workspace_edit(action.edit, client.offset_encoding)
        if action.command then
          client:request_sync('workspace/executeCommand', action.command, 2000, event.buf)
        end
      end
    end
  end,
})
