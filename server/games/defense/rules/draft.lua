-- Between waves, each player picks one of three boons. The seed decides the boons on offer, the
-- waves, and the mutators that change the enemy for the rest of the match.

local function tower_boon(title, text, kind, change)
  return {
    title = title,
    text = text,
    take = function(choice)
      game.modify_towers{
        player = choice.player, kind = kind, damage = change.damage, range = change.range, rate = change.rate,
      }
    end,
  }
end

local BOONS = {
  tower_boon("Hollow points", "Your guns do 50% more damage.", "gun", { damage = 1.5 }),
  tower_boon("Heavy shells", "Your cannons do 40% more damage.", "cannon", { damage = 1.4 }),
  tower_boon("Autoloader", "Your cannons fire 35% faster.", "cannon", { rate = 1.35 }),
  tower_boon("Capacitors", "Your lances fire 40% faster.", "lance", { rate = 1.4 }),
  tower_boon("Napalm", "Your flame towers do 50% more damage.", "flame", { damage = 1.5 }),
  tower_boon("Proximity fuses", "Your flak does 50% more damage, and reaches 20% further.", "flak",
    { damage = 1.5, range = 1.2 }),
  tower_boon("Deep winter", "Your frost reaches 40% further.", "frost", { range = 1.4 }),
  tower_boon("Spotters", "All your towers reach 12% further.", nil, { range = 1.12 }),
  tower_boon("Drill", "All your towers fire 12% faster.", nil, { rate = 1.12 }),
  tower_boon("Point blank", "All your towers do 30% more damage, but lose 12% of their reach.", nil,
    { damage = 1.3, range = 0.88 }),
  {
    title = "War chest",
    text = "Get 400 credits now.",
    take = function(choice) game.pay{ player = choice.player, credits = 400 } end,
  },
  {
    title = "Tribute",
    text = "Get 110 credits with every wave from now on.",
    take = function(choice)
      storage.tribute[choice.player_id] = (storage.tribute[choice.player_id] or 0) + 110
    end,
  },
  {
    title = "Masons",
    text = "Repair the base by 100, and get 200 credits.",
    take = function(choice)
      game.add_base_health(100)
      game.pay{ player = choice.player, credits = 200 }
    end,
  },
}

local MUTATORS = {
  { text = "Forced march: enemies move 15% faster", change = { speed = 1.15 } },
  { text = "Thick hides: enemies have 15% more health", change = { health = 1.15 } },
  { text = "Plating: soldiers have 3 more armour", change = { kind = "soldier", add_armour = 3 } },
  { text = "Siege guns: tanks do double damage", change = { kind = "tank", damage = 2 } },
  { text = "Tailwind: flyers move 30% faster", change = { kind = "flyer", speed = 1.3 } },
  { text = "Gilded: enemies have 35% more health, and pay 50% more", change = { health = 1.35, bounty = 1.5 } },
  { text = "Infested: each soldier leaves a swarmer when it dies", infests = true },
}
local MUTATED_WAVES = { [4] = true, [7] = true, [9] = true }

-- Each wave spends a budget on the kinds of one theme, in these shares.
local PRICES = { swarm = 1, soldier = 4.5, runner = 6, flyer = 34, tank = 70 }
local BUDGETS = { 110, 170, 280, 420, 600, 820, 1080, 1400, 1750, 2200 }
local THEMES = {
  { text = "A column of soldiers is coming", from_wave = 1, shares = { soldier = 1 } },
  { text = "A swarm is coming", from_wave = 1, shares = { swarm = 0.8, soldier = 0.2 } },
  { text = "Raiders are coming", from_wave = 2, shares = { runner = 0.5, soldier = 0.5 } },
  { text = "A stampede is coming", from_wave = 3, shares = { runner = 0.4, swarm = 0.6 } },
  { text = "Tanks are coming", from_wave = 4, shares = { tank = 0.4, soldier = 0.4, swarm = 0.2 } },
  { text = "An air raid is coming", from_wave = 5, shares = { flyer = 0.4, swarm = 0.4, runner = 0.2 } },
  { text = "An army is coming", from_wave = 7, shares = { tank = 0.25, flyer = 0.25, soldier = 0.3, runner = 0.2 } },
}

-- The numbers 1 to `count`, in a random order.
local function shuffled(count)
  local numbers = {}
  for i = 1, count do table.insert(numbers, math.random(i), i) end
  return numbers
end

local function plan_wave(number, last_theme)
  local theme
  repeat
    theme = THEMES[math.random(#THEMES)]
  until theme.from_wave <= number and theme ~= last_theme
  local enemies = {}
  for kind, share in pairs(theme.shares) do
    enemies[kind] = math.ceil(BUDGETS[number] * share / PRICES[kind])
  end
  game.set_wave{ wave = number, enemies = enemies, message = theme.text }
  return theme
end

-- All is drawn here, before any player has acted, so that one seed is the same run for everyone.
script.on_init(function()
  storage.tribute = {}
  storage.mutators = shuffled(#MUTATORS)
  storage.offers = {}
  storage.offered = 0
  storage.taken = {}
  local theme
  for number = 1, #BUDGETS do
    theme = plan_wave(number, theme)
    storage.offers[number] = { table.unpack(shuffled(#BOONS), 1, 3) }
  end
end)

-- A boon is owed for each wave but the last: once it is cleared, or at the latest in the lull
-- before the next.
local function offer_boons_up_to(wave)
  while storage.offered < math.min(wave, #BUDGETS - 1) do
    storage.offered = storage.offered + 1
    local options = {}
    for i, boon in ipairs(storage.offers[storage.offered]) do options[i] = BOONS[boon] end
    game.offer{ prompt = "Pick a boon", options = options, timeout_s = 35 }
  end
end

local function mutate(wave)
  local mutator = MUTATORS[table.remove(storage.mutators)]
  if mutator.change then game.modify_enemies(mutator.change) end
  storage.infested = storage.infested or mutator.infests
  game.announce(mutator.text)
  game.set_objective{ name = "mutator " .. wave, text = mutator.text }
end

script.on_cleared(function(wave) offer_boons_up_to(wave.number) end)

script.on_timer("lull", function() offer_boons_up_to(game.status().wave) end)

script.on_wave(function(wave)
  offer_boons_up_to(wave.number - 1)
  script.set_timer{ name = "lull", after_s = 22 }
  for _, player in ipairs(game.players()) do
    game.pay{ player = player.number, credits = storage.tribute[player.id] or 0 }
  end
  if MUTATED_WAVES[wave.number] then mutate(wave.number) end
end)

script.on_choice(function(choice)
  for _, boon in ipairs(BOONS) do
    if boon.title == choice.title then boon.take(choice) end
  end
  -- Everyone sees an objective, so only a lone player's boons are listed.
  if #game.players() > 1 then return game.remove_objective("boons") end
  table.insert(storage.taken, choice.title)
  game.set_objective{ name = "boons", text = "Boons: " .. table.concat(storage.taken, ", ") }
end)

script.on_deaths("soldier", function(deaths)
  if storage.infested then game.spawn{ kind = "swarm", at_each = deaths } end
end)
