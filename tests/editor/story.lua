-- Converts two members, fills the gap of one, and waits for the lesson to reach the other.

local function wait(what, condition)
  assert(vim.wait(tonumber(vim.env.PATIENCE_SECONDS) * 1000, condition, 50), "Never saw " .. what)
end

local function text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), "\n")
end

local function convert(csharp, rust)
  vim.cmd.edit(csharp)
  wait("the server", function() return #vim.lsp.get_clients({ bufnr = 0, name = "autoclaude" }) == 1 end)
  vim.fn.search("Carrier")
  vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.title:find("(int)", 1, true) end })
  wait(rust, function() return vim.fs.basename(vim.api.nvim_buf_get_name(0)) == rust end)
  vim.cmd("wall ++p")
  return vim.api.nvim_get_current_buf()
end

local told = {}
vim.lsp.handlers["window/showMessageRequest"] = function(_, params)
  table.insert(told, params.message)
  return vim.NIL
end

local returns = convert("Returns.cs", "returns.rs")
local shipping = convert("Shipping.cs", "shipping.rs")
wait("the gap", function() return #vim.diagnostic.get(shipping) == 1 end)
assert(vim.diagnostic.get(shipping)[1].message == "Gap: Carrier.Quote(grams)")

vim.cmd([[%substitute/todo!(.*)/carrier::quote(grams)/]])
vim.cmd.write()
wait("the refreshed draft", function() return text(returns):find("carrier::quote", 1, true) ~= nil end)
wait("what was learned", function() return #told == 1 and told[1]:find("Learned Carrier.Quote", 1, true) ~= nil end)
vim.cmd.wall()

local client = vim.lsp.get_clients({ name = "autoclaude" })[1]
client:stop()
wait("the server end", function() return vim.lsp.get_client_by_id(client.id) == nil end)
