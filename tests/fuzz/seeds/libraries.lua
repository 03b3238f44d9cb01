local WORDS = { "pear", "fig", "plum", n = 3 }
storage.log = {}
A_GLOBAL_WHOSE_NAME_IS_TOO_LONG_FOR_LUA_TO_INTERN = { [[#]], "\"#", --[=[ # ]=] #WORDS }
script.set_timer{ name = "t", every_s = 0.1 }
script.on_timer(function()
  local list = table.move(WORDS, 1, 3, 1, {})
  table.sort(list, function(a, b) return #a < #b end)
  table.insert(list, 2, ("ab"):rep(3, "-"))
  local text = table.concat(list, " ", 1, 4):upper():gsub("(%u)%u+", "%1")
  for letter in text:gmatch("%a") do storage[letter] = text:find(letter, 1, true) end
  for key, value in next, WORDS do print(key, value, text:byte(1, -1)) end
  storage.log[#storage.log + 1] = ("%5.2f %q %s"):format(math.random(), text:match("^(.-) "), list)
  storage.last = table.pack(pcall(error, tostring(table.remove(list, 1))))
  storage.sum = select("#", table.unpack(list, 1, 3)) + tonumber("11", 2) + math.random(1, 6)
end)
