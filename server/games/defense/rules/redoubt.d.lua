---@meta
-- The types of Redoubt's script interface, for editors that use lua-language-server. Keep this file
-- beside your scripts. docs/modding.md is the manual.

---The one table that is saved with a match. It holds numbers, strings, booleans and tables.
---@type table<any, any>
storage = {}

---@class Point
---@field x number Metres from the map's west edge.
---@field z number Metres from its north edge.
---@field y? number The height, which picks a floor. By default the ground's.

---@class Structure: Point
---@field id integer
---@field kind string What was built, whatever its upgrades.
---@field name string The name of its current level.
---@field level integer 0 until it is upgraded.
---@field player? integer Absent if its builder has left.
---@field health number From 0 to 1.

---@class Vehicle: Point
---@field id integer
---@field kind string
---@field health number From 0 to 1.

---All the enemies of one kind that died, or arrived, in one tick. The position is that of one.
---@class Batch: Point
---@field kind string
---@field count integer

---@class Player
---@field number integer The seat, from 1.
---@field id integer It stays with the person, if the seat changes hands.
---@field credits integer
---@field kills integer

---@class Status
---@field started boolean
---@field seconds number On the match's clock, which jumps when a wave is called early.
---@field wave integer How many have begun.
---@field waves integer How many the rules list.
---@field base_health number
---@field enemies integer Alive now.
---@field difficulty "easy"|"normal"|"hard"

---@class Map
---@field width_m number
---@field depth_m number
---@field base Point
---@field spawns Point[]

---@class Search
---@field kind? string
---@field at? Point With radius_m. Without them, the whole map.
---@field radius_m? number

---@class WaveEvent
---@field number integer

---@class AreaEvent
---@field name string
---@field enemies integer
---@field towers integer Structures with a weapon.

---@class ChoiceEvent
---@field name string
---@field player integer
---@field player_id integer
---@field option integer From 1.
---@field title string

---@class TimerEvent
---@field name string

---Hooks and timers. Set hooks at the top level.
---@class Script
script = {}

---In the match's first tick, while players are still preparing.
---@param hook fun()
function script.on_init(hook) end

---When someone first has a seat, also after the start.
---@param hook fun(player: Player)
function script.on_join(hook) end

---When the players start the match.
---@param hook fun()
function script.on_start(hook) end

---When a wave has begun.
---@param hook fun(wave: WaveEvent)
function script.on_wave(hook) end

---When no enemy is left, for the first time since a wave began or the script sent some.
---@param hook fun(wave: WaveEvent)
function script.on_cleared(hook) end

---Once a tick for each kind of which towers killed any.
---@param kind string
---@param hook fun(deaths: Batch)
---@overload fun(hook: fun(deaths: Batch))
function script.on_deaths(kind, hook) end

---Once a tick for each kind of which any reached the base.
---@param kind string
---@param hook fun(arrivals: Batch)
---@overload fun(hook: fun(arrivals: Batch))
function script.on_arrivals(kind, hook) end

---@param kind string
---@param hook fun(structure: Structure)
---@overload fun(hook: fun(structure: Structure))
function script.on_build(kind, hook) end

---@param kind string
---@param hook fun(structure: Structure)
---@overload fun(hook: fun(structure: Structure))
function script.on_upgrade(kind, hook) end

---@param kind string
---@param hook fun(structure: Structure)
---@overload fun(hook: fun(structure: Structure))
function script.on_sell(kind, hook) end

---When enemies have destroyed a structure.
---@param kind string
---@param hook fun(structure: Structure)
---@overload fun(hook: fun(structure: Structure))
function script.on_destroy(kind, hook) end

---When the counts in an area have changed. They are taken twice a second.
---@param name string
---@param hook fun(area: AreaEvent)
---@overload fun(hook: fun(area: AreaEvent))
function script.on_area(name, hook) end

---When a player has picked an option, or their time has run out.
---@param name string
---@param hook fun(choice: ChoiceEvent)
---@overload fun(hook: fun(choice: ChoiceEvent))
function script.on_choice(name, hook) end

---@param name string
---@param hook fun(timer: TimerEvent)
---@overload fun(hook: fun(timer: TimerEvent))
function script.on_timer(name, hook) end

---Give after_s or every_s. It replaces a timer of the same name.
---@param timer { name: string, after_s?: number, every_s?: number }
function script.set_timer(timer) end

---@param timer string|{ name: string }
function script.cancel_timer(timer) end

---The match. These work only in hooks.
---@class Game
game = {}

---@return Status
function game.status() end

---@return Map
function game.map() end

---A point on the soldiers' current route, from a spawn (share 0) to the base (share 1).
---@param where { spawn: integer, share: number }
---@return Point
function game.route_point(where) end

---@return Player[]
function game.players() end

---@param search? string|Search
---@return Structure[]
function game.find_structures(search) end

---Vehicles and flyers, and so bosses.
---@param search? string|Search
---@return Vehicle[]
function game.find_vehicles(search) end

---@param search? string|Search
---@return integer
function game.count_enemies(search) end

---@class SpawnOrder
---@field kind string
---@field count? integer 1 by default.
---@field spawn? integer The spawn that they enter by. By default, all.
---@field at? Point Or where they enter.
---@field at_each? Batch Or `count` soldiers where each of these died, with their parent's health scale.
---@field spread_s? number They enter evenly over this long.
---@field health_scale? number

---@param order string|SpawnOrder
function game.spawn(order) end

---@class WaveChange
---@field wave integer One that has not begun.
---@field enemies? table<string, integer>
---@field health_scale? number
---@field spawn? integer
---@field message? string

---@param change WaveChange
function game.set_wave(change) end

---@class EnemyChange
---@field kind? string By default, all.
---@field health? number A factor.
---@field speed? number A factor.
---@field damage? number A factor, against structures.
---@field bounty? number A factor.
---@field add_armour? number

---@param change EnemyChange
function game.modify_enemies(change) end

---@class TowerChange
---@field kind? string By default, all.
---@field player? integer By default, everyone's.
---@field id? integer Or one tower.
---@field damage? number A factor.
---@field range? number A factor.
---@field rate? number A factor for the rate of fire.

---@param change TowerChange
function game.modify_towers(change) end

---Pays one player, or each. A negative amount takes credits.
---@param payment integer|{ credits: integer, player?: integer }
function game.pay(payment) end

---Repairs the base, or with a negative amount, damages it.
---@param amount number|{ health: number }
function game.add_base_health(amount) end

---@param message string|{ text: string }
function game.announce(message) end

---Shows a line, and with `progress` from 0 to 1, a bar. It replaces one of the same name.
---@param objective { name: string, text: string, progress?: number }
function game.set_objective(objective) end

---@param objective string|{ name: string }
function game.remove_objective(objective) end

---Watches a circle for script.on_area. Players see it if it has a label.
---@param area { name: string, at: Point, radius_m: number, label?: string, colour?: string }
function game.set_area(area) end

---@param area string|{ name: string }
function game.remove_area(area) end

---@class Offer
---@field options { title: string, text?: string }[] Two to five.
---@field name? string For script.on_choice.
---@field player? integer By default, each player gets it.
---@field prompt? string
---@field timeout_s? number The first option is taken after this long. 30 by default.

---@param offer Offer
function game.offer(offer) end

---@param ending boolean|{ won: boolean, text?: string }
function game.finish(ending) end
