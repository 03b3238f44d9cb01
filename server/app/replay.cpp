// `redoubt replay info|verify|export`: describes a replay, runs it again and compares its hashes,
// or writes it to a file.
#include <fmt/chrono.h>
#include <fmt/format.h>
#include <fmt/ranges.h>

#include <CLI/CLI.hpp>
#include <algorithm>
#include <filesystem>
#include <fstream>
#include <memory>

#include "server/app/setting_flags.hpp"
#include "server/app/subcommands.hpp"
#include "server/engine/pool.hpp"
#include "server/replay/copy.hpp"
#include "server/replay/json.hpp"
#include "server/replay/verify.hpp"
#include "server/serve/replay_service.hpp"
#include "shared/core/text.hpp"
#include "shared/platform/cpu.hpp"

namespace redoubt::app {
namespace {

using Json = nlohmann::ordered_json;

struct Options {
  std::string file;
  bool json = false;
  std::string id;  // of the replay to export
  config::Flags settings;
};

const char* ending_name(store::Ending ending) {
  if (ending == store::Ending::clean) return "clean";
  return ending == store::Ending::torn ? "torn" : "damaged";
}

std::string utc(std::int64_t unix_s) {
  constexpr std::int64_t kYear10000 = 253'402'300'800;
  const std::time_t time = std::clamp<std::int64_t>(unix_s, 0, kYear10000 - 1);
  return fmt::format("{:%Y-%m-%d %H:%M:%S} UTC", fmt::gmtime(time));
}

void print_info(const Json& info) {
  const auto text = [&](const char* key) {
    return escape_for_terminal(info[key].get<std::string>());
  };
  const auto number = [&](const char* key) { return info[key].get<std::int64_t>(); };
  std::vector<std::string> players;
  for (const Json& name : info["players"]) players.push_back(quote(name.get<std::string>()));
  if (players.empty()) players.emplace_back("none");

  fmt::print("match:      {}{}, opened {}\n", text("id"), info["private"] ? " (private)" : "",
             utc(number("started")));
  fmt::print("game:       {} on {}, {}, seed {} ({})\n", text("rules"), text("map"),
             text("difficulty"), info["seed"].dump(), text("game"));
  fmt::print("players:    {}\n", fmt::join(players, ", "));
  fmt::print("result:     {}, after {} s\n", text("result"), number("seconds"));
  fmt::print("recorded:   ticks {} to {}, {} reels, {} commands, {} bytes\n", number("first_tick"),
             number("last_tick"), info["reels"].size(), number("commands"), number("bytes"));
  fmt::print("simulation: {}\nending:     {}\n", text("simulation"), text("ending"));
}

Result<> show_info(replay::ReplayReader& reader, bool as_json) {
  std::size_t commands = 0;
  const Result<replay::ReplayIndex> index = reader.scan([&](const replay::Chunk& chunk) {
    for (const store::Step& step : chunk.steps) commands += step.commands.size();
    return true;
  });
  if (!index) return fail(index.error());

  Json info = replay::replay_json(reader.origin(), *index, /*recording=*/false);
  info.update({{"private", reader.origin().is_private},
               {"seed", reader.origin().seed},
               {"commands", commands},
               {"bytes", index->end},
               {"simulation", fmt::format("{:016x}", index->simulation)},
               {"ending", ending_name(index->ending)}});
  if (as_json) {
    fmt::print("{}", replay::replay_json_text(info));
  } else {
    print_info(info);
  }
  if (index->ending != store::Ending::damaged) return {};
  return fail(reader.place(), fmt::format("the record at byte {} is damaged", index->end),
              "it plays up to there");
}

Result<> report(const replay::Verified& found, bool as_json) {
  if (as_json) {
    fmt::print("{}", replay::replay_json_text({
                         {"verified", !found.fault},
                         {"ticks", found.ticks},
                         {"hashes", found.hashes},
                         {"commands", found.commands},
                         {"torn", found.torn},
                         {"differs_at", found.differs_at ? Json(*found.differs_at) : Json()},
                         {"error", found.fault ? Json(found.fault->message()) : Json()},
                     }));
  } else if (!found.fault) {
    fmt::print("verified: {} ticks with {} commands, and all {} hashes match\n", found.ticks,
               found.commands, found.hashes);
    if (found.torn) fmt::print("its last record is torn, as a crash leaves it, and was left out\n");
  }
  return found.fault ? Result<>(fail(*found.fault)) : Result<>();
}

replay::Verified verify_file(Result<replay::ReplayReader>& reader, const game::Registry& games) {
  if (!reader) return {.fault = reader.error()};
  replay::Verified found;
  engine::Pool pool(platform::usable_cpus());
  engine::PoolFork fork;
  pool.run([&] { found = replay::verify_replay(*reader, games, fork, engine::kForkJoin); });
  return found;
}

// A pipe could block for ever, and cannot be read out of order.
Result<replay::ReplayReader> open(const std::string& file, std::ifstream& stream) {
  std::error_code error;
  if (!std::filesystem::is_regular_file(file, error)) {
    return fail(file, error ? error.message() : "this is not a file",
                "replays are DATA_DIR/replays/*.rdr, or come from `redoubt replay export`");
  }
  stream.open(file, std::ios::binary);
  return replay::ReplayReader::open(stream, file);
}

Result<> export_file(const Options& options) {
  const Result<config::Settings> settings = config::resolve_settings(options.settings);
  if (!settings) return fail(settings.error());
  Result<std::unique_ptr<sql::Postgres>> database;
  // It only reads, so it must not migrate the schema under servers of an earlier release.
  if (!settings->database_url.empty()) database = sql::Postgres::connect(settings->database_url);
  if (!database) return fail(database.error());
  const auto store = serve::open_replay_store(*settings, database->get());
  if (!store) return fail("", "there are no replays", "give --database-url or --data-dir");
  return replay::export_replay(*store, lower_case(options.id), options.file)
      .map([&](std::uint64_t bytes) {
        fmt::print("Wrote {} bytes to {}.\n", bytes, escape_for_terminal(options.file));
      });
}

}  // namespace

Job declare_replay(const game::Registry& games, CLI::App& command) {
  auto options = std::make_shared<Options>();
  command.require_subcommand(1);
  CLI::App* info = command.add_subcommand("info", "Describe a replay");
  CLI::App* verify =
      command.add_subcommand("verify", "Run a replay's commands again, and compare state hashes");
  for (CLI::App* verb : {info, verify}) {
    verb->add_option("file", options->file, "A .rdr file")->required();
    verb->add_flag("--json", options->json, "Print JSON");
  }
  CLI::App* exporter =
      command.add_subcommand("export", "Write a replay from a cluster or a data folder to a file");
  exporter->add_option("id", options->id, "Its match's id")->required();
  exporter->add_option("file", options->file, "The .rdr file to make")->required();
  declare_config_flag(*exporter, options->settings);
  declare_settings(*exporter, options->settings, "database_url");
  declare_settings(*exporter, options->settings, "data_dir");
  return [options, verify, exporter, &games]() -> Result<> {
    if (exporter->parsed()) return export_file(*options);
    std::ifstream stream;
    Result<replay::ReplayReader> reader = open(options->file, stream);
    if (verify->parsed()) return report(verify_file(reader, games), options->json);
    return reader ? show_info(*reader, options->json) : fail(reader.error());
  };
}

}  // namespace redoubt::app
