std = "lua54"
globals = { "storage" }
read_globals = { "game", "script" }
max_line_length = 120

files["tests/fuzz/seeds"] = { allow_defined_top = true, ignore = { "131" } }

-- It declares the interface, with empty functions.
files["**/redoubt.d.lua"] = { globals = { "game", "script" }, unused_args = false }
