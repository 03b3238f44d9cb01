-- The splitting is in brood.toml. This adds the eggs, and the queen's phases.

local KILLS_PER_CLUTCH = 600
local HATCH_S = 15
local TOWERS_TO_SMASH = 2
local SMASH_CREDITS = 60

-- Each begins when the queen's health falls to that share.
local PHASES = {
  { health = 1, text = "The queen advances" },
  {
    health = 0.66,
    text = "The queen hardens, and calls her guard",
    begin = function(queen)
      game.modify_enemies{ kind = "queen", add_armour = 50, speed = 0.7 }
      game.spawn{ kind = "brute", count = 10, at = queen, spread_s = 4, health_scale = 2 }
      game.spawn{ kind = "flyer", count = 6, spread_s = 4, health_scale = 2 }
    end,
  },
  {
    health = 0.33,
    text = "The queen sheds her shell, and charges",
    begin = function()
      game.modify_enemies{ kind = "queen", add_armour = -80, speed = 2.2 }
    end,
  },
}

storage.kills = 0

local function show_clutch()
  game.set_objective{
    name = "clutch",
    text = storage.egg and "Build two towers at the eggs, before they hatch" or "The brood is laying eggs",
    progress = storage.egg and 1 or storage.kills / KILLS_PER_CLUTCH,
  }
end

local function lay_eggs()
  storage.kills = 0
  storage.egg = game.route_point{ spawn = math.random(#game.map().spawns), share = 0.4 + 0.3 * math.random() }
  game.set_area{ name = "eggs", label = "Eggs", at = storage.egg, radius_m = 6, colour = "#b6e34a" }
  game.announce("The brood has laid eggs on the route")
  script.set_timer{ name = "hatch", after_s = HATCH_S }
end

local function remove_eggs()
  script.cancel_timer("hatch")
  game.remove_area("eggs")
  storage.egg = nil
end

script.on_start(function() script.set_timer{ name = "look", every_s = 0.5 } end)

-- However many die in a tick, this runs once for each kind.
script.on_deaths(function(deaths) storage.kills = storage.kills + deaths.count end)

script.on_timer("hatch", function()
  local wave = game.status().wave
  game.spawn{ kind = "spawnling", count = 4 * wave, at = storage.egg, spread_s = 2, health_scale = 1 + wave / 8 }
  remove_eggs()
end)

script.on_area("eggs", function(area)
  if area.towers < TOWERS_TO_SMASH then return end
  remove_eggs()
  game.pay(SMASH_CREDITS)
  game.announce("The eggs are smashed")
end)

local function follow_queen(queen)
  local next_phase = PHASES[(storage.phase or 0) + 1]
  if next_phase and queen.health <= next_phase.health then
    storage.phase = (storage.phase or 0) + 1
    if next_phase.begin then
      game.announce(next_phase.text)
      next_phase.begin(queen)
    end
  end
  game.set_objective{ name = "queen", text = ("Phase %d of 3: %s"):format(storage.phase, PHASES[storage.phase].text) }
end

script.on_timer("look", function()
  if storage.kills >= KILLS_PER_CLUTCH and not storage.egg then lay_eggs() end
  show_clutch()
  local queen = game.find_vehicles("queen")[1]
  if queen then follow_queen(queen) end
end)

script.on_deaths("queen", function()
  game.remove_objective("queen")
  game.announce("The queen is dead. Finish her brood.")
end)
