local snippets, scenario, file = unpack(arg)

local function await(what, condition)
  assert(vim.wait(120000, condition, 20), 'timed out waiting for ' .. what)
end

local function await_findings(count)
  await(count .. ' findings', function() return #vim.diagnostic.get(0) == count end)
  return vim.diagnostic.get(0)
end

local function lines() return vim.api.nvim_buf_get_lines(0, 0, -1, true) end

local function has_helper() return vim.uv.fs_stat(vim.fs.dirname(file) .. '/internal/backoff/backoff.go') ~= nil end

-- Opens the menu of actions, calls meanwhile, and chooses the first.
local function choose_first_action(meanwhile)
  vim.ui.select = function(items, _, choose)
    meanwhile()
    choose(items[1])
  end
  vim.lsp.buf.code_action()
end

local scenarios = {}

function scenarios.quick_fix()
  local finding = await_findings(3)[1]
  assert(finding.code == 'nojitter' and finding.source == 'retrylint', vim.inspect(finding))
  vim.api.nvim_win_set_cursor(0, { finding.lnum + 1, finding.col })

  local client = vim.lsp.get_clients({ name = 'retrylint' })[1]
  local hover = client:request_sync('textDocument/hover', vim.lsp.util.make_position_params(0, client.offset_encoding), 10000, 0)
  assert(vim.startswith(hover.result.contents.value, '**nojitter**'), vim.inspect(hover))

  -- Neovim itself would apply an edit for version 0 to any later text.
  local refusal, edited
  vim.notify = function(message) refusal = message end
  choose_first_action(function()
    vim.api.nvim_buf_set_lines(0, -1, -1, true, { '', '// Typed while the menu was open.' })
    edited = lines()
  end)
  await('the refusal of a stale fix', function() return refusal ~= nil end)
  assert(refusal:find('the file has changed') and vim.deep_equal(lines(), edited), refusal)
  assert(not has_helper(), 'a refused fix wrote the helper')

  choose_first_action(function() end)
  await('the helper', has_helper)
  await_findings(2)
  vim.cmd.write()
end

function scenarios.fix_on_save()
  dofile(snippets .. '/fix-on-save.lua')
  await_findings(3)
  vim.cmd.write()
end

dofile(snippets .. '/retrylint.lua')
vim.cmd.edit(vim.fn.fnameescape(file))
scenarios[scenario]()
