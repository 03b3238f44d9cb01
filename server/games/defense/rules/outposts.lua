-- Two outposts stand on the enemy's routes. One is held, and pays, while its towers outweigh the
-- enemies inside it. Otherwise control of it drains, and the match is lost if that runs out.

local HOLD_S = 300
local RADIUS_M = 9
local FROM_BASE_M = 32
local DRAIN_S = 30 -- from full control to none
local RECOVER_S = 45
local CREDITS_PER_S = 3

local STATES = {
  held = { text = "held", colour = "#4dd06a" },
  empty = { text = "needs a tower", colour = "#ffd34d" },
  contested = { text = "overrun", colour = "#ff5546" },
}

local function state_of(outpost)
  if outpost.towers == 0 then return STATES.empty end
  return outpost.enemies > storage.enemies_per_tower * outpost.towers and STATES.contested or STATES.held
end

local function show(name, outpost)
  local state = state_of(outpost)
  game.set_area{ name = name, label = name, at = outpost.at, radius_m = RADIUS_M, colour = state.colour }
  game.set_objective{ name = name, text = name .. ": " .. state.text, progress = outpost.control }
end

local function show_time_left()
  local left = math.max(0, math.floor(HOLD_S - game.status().seconds))
  game.set_objective{ name = "time", text = ("Hold both outposts for %d:%02d"):format(left // 60, left % 60) }
  return left
end

local function distance(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.z - b.z) ^ 2) end

local function site_on_route(spawn, from_base_m)
  local map = game.map()
  local share = 1 - from_base_m / distance(map.spawns[spawn], map.base)
  return game.route_point{ spawn = spawn, share = math.max(share, 0.2) }
end

-- Where the routes have joined, the first stands nearer the base.
local function choose_sites()
  local last_spawn = #game.map().spawns
  local first, second = site_on_route(1, FROM_BASE_M), site_on_route(last_spawn, FROM_BASE_M)
  if distance(first, second) > 2 * RADIUS_M then return first, second end
  return site_on_route(1, FROM_BASE_M - 2 * RADIUS_M), second
end

script.on_init(function()
  -- The fewer the routes, the more of each wave passes an outpost.
  storage.enemies_per_tower = math.max(1, 5 - #game.map().spawns)
  show_time_left()
  local first, second = choose_sites()
  storage.outposts = {
    ["Outpost A"] = { at = first, control = 1, towers = 0, enemies = 0 },
    ["Outpost B"] = { at = second, control = 1, towers = 0, enemies = 0 },
  }
  for name, outpost in pairs(storage.outposts) do show(name, outpost) end
end)

script.on_start(function()
  game.announce("Build towers in both outposts. Enemies that each holds off: " .. storage.enemies_per_tower)
  script.set_timer{ name = "second", every_s = 1 }
end)

script.on_area(function(area)
  local outpost = storage.outposts[area.name]
  outpost.towers, outpost.enemies = area.towers, area.enemies
  show(area.name, outpost)
end)

script.on_timer("second", function()
  for name, outpost in pairs(storage.outposts) do
    local before = outpost.control
    if state_of(outpost) == STATES.held then
      outpost.control = math.min(1, before + 1 / RECOVER_S)
      game.pay(CREDITS_PER_S)
    else
      outpost.control = before - 1 / DRAIN_S
    end
    if before > 0.3 and outpost.control <= 0.3 then game.announce(name .. " is about to fall") end
    if outpost.control <= 0 then game.finish{ won = false, text = name .. " has fallen." } end
    show(name, outpost)
  end
  if show_time_left() == 0 then game.finish{ won = true, text = "Both outposts held." } end
end)
